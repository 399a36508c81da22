# A Prometheus rule file. For the Prometheus Operator, put `groups` under a PrometheusRule's `spec`.
# A counter that first appears above 0 shows no increase, so `unless ... offset` counts a new series too.
groups:
  # The API server's own metrics see the calls that never reach fieldgate.
  - name: fieldgate-api-server
    rules:
      - alert: FieldgateCallsFailing
        expr: |
          sum by (name) (
            increase(apiserver_admission_webhook_rejection_count{name=~".+\\.fieldgate", error_type="calling_webhook_error"}[5m]) > 0
            or (apiserver_admission_webhook_rejection_count{name=~".+\\.fieldgate", error_type="calling_webhook_error"} > 0
              unless apiserver_admission_webhook_rejection_count offset 5m)
          )
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "Writes fail because the API server cannot call {{ $labels.name }}."
      - alert: FieldgateFailingOpen
        expr: |
          sum by (name) (
            increase(apiserver_admission_webhook_fail_open_count{name=~".+\\.fieldgate"}[5m]) > 0
            or (apiserver_admission_webhook_fail_open_count{name=~".+\\.fieldgate"} > 0
              unless apiserver_admission_webhook_fail_open_count offset 5m)
          )
        for: 1m
        labels: { severity: warning }
        annotations:
          summary: "Writes pass unjudged because the API server cannot call {{ $labels.name }}."
      - alert: FieldgateSlow
        expr: histogram_quantile(0.99, sum by (name, le) (rate(apiserver_admission_webhook_admission_duration_seconds_bucket{name=~".+\\.fieldgate"}[5m]))) > 1
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "One write in a hundred waits over a second for {{ $labels.name }}."
  - name: fieldgate
    rules:
      - alert: FieldgateAbsent
        expr: absent(fieldgate_certificate_expiry_timestamp_seconds)
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: No fieldgate pod is being scraped.
      - alert: FieldgateCertificateExpiring
        # The default certificate renews with 30 days left. A pod with none yet reports 0.
        expr: fieldgate_certificate_expiry_timestamp_seconds - time() < 14 * 86400
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} has no certificate, or one that expires within 14 days. Its log says why."
      - alert: FieldgateRuleThrows
        expr: |
          sum by (kind, rule) (
            increase(fieldgate_violations_total{outcome="error"}[10m]) > 0
            or (fieldgate_violations_total{outcome="error"} > 0 unless fieldgate_violations_total offset 10m)
          )
        labels: { severity: warning }
        annotations:
          summary: "The rule {{ $labels.kind }}/{{ $labels.rule }} throws or runs out of time. Fix it, or turn it off with --mode."
      - alert: FieldgateRulesUnenforced
        expr: max by (kind, reason) (fieldgate_unenforced_rules) > 0
        labels: { severity: critical }
        annotations:
          summary: "Rules of {{ $labels.kind }} are not enforced ({{ $labels.reason }}). The server's log names them, and says why."
      - alert: FieldgateEnforcementUnknown
        expr: fieldgate_enforcement_unknown > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} cannot tell whether its rules are enforced. Its log says why."
      - alert: FieldgateKindWithoutValidator
        expr: sum(increase(fieldgate_decisions_total{kind="other"}[10m])) > 0
        labels: { severity: warning }
        annotations:
          summary: The registration sends a kind that the server has no validator for, so its writes pass unjudged.
      - alert: FieldgateCacheStale
        expr: fieldgate_cache_age_seconds > 60
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} cannot watch {{ $labels.resource }}, so its reviews wait for the API server. Its log says why."
      - alert: FieldgateOverrideExpiring
        expr: max by (override) (fieldgate_override_expiry_timestamp_seconds) - time() > 0 < 7 * 86400
        labels: { severity: warning }
        annotations:
          summary: "The override {{ $labels.override }} ends within 7 days. `fieldgate audit` says whether it still excuses anything."
      - alert: FieldgateOverrideIgnored
        expr: max(fieldgate_overrides{state="ignored"}) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "An override is ignored for a fault. `kubectl get ruleoverrides` names it, and its status says why."
      - alert: FieldgateOverridesStale
        expr: fieldgate_overrides_age_seconds > 60
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} cannot watch the overrides, so it judges by the last ones that it saw. Its log says why."
      - alert: FieldgateAuditFailing
        expr: max by (kind) (fieldgate_audit_kind_failing) > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "The audit cannot read {{ $labels.kind }}, so its results are growing old. Its log says why."
      - alert: FieldgateAuditBehind
        expr: time() - min by (kind) (fieldgate_audit_last_pass_timestamp_seconds > 0) > 600
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "The audit's results for {{ $labels.kind }} are over ten minutes old."
      - alert: FieldgateReportsFailing
        expr: increase(fieldgate_audit_report_writes_total{result="failed"}[10m]) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "The audit cannot write some of its reports. Its log says why."
      - alert: FieldgateDroppingLogLines
        expr: increase(fieldgate_log_lines_dropped_total[10m]) > 0
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} cannot write its log."
      - alert: FieldgateRefusingRequests
        expr: sum by (code) (rate(fieldgate_refused_requests_total{code=~"413|429|500"}[5m])) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "Reviews get HTTP {{ $labels.code }} instead of a verdict."
