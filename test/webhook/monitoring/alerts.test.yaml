# For `promtool test rules`. A sample is one minute, and `_` is a series that does not exist yet.
rule_files: [../../../deploy/monitoring/alerts.yaml]
tests:
  - name: a first burst, whose series is born above 0, fires and then ends
    interval: 1m
    input_series:
      - series: apiserver_admission_webhook_rejection_count{name="a.fieldgate", error_type="calling_webhook_error"}
        values: _x10 40x20
      - series: apiserver_admission_webhook_fail_open_count{name="b.fieldgate"}
        values: _x10 40x20
      - series: fieldgate_violations_total{kind="Pod", rule="r", outcome="error"}
        values: _x10 3x20
    alert_rule_test:
      - { eval_time: 9m, alertname: FieldgateCallsFailing }
      - eval_time: 12m
        alertname: FieldgateCallsFailing
        exp_alerts: &failing
          - exp_labels: { severity: critical, name: a.fieldgate }
            exp_annotations: { summary: Writes fail because the API server cannot call a.fieldgate. }
      - eval_time: 12m
        alertname: FieldgateFailingOpen
        exp_alerts:
          - exp_labels: { severity: warning, name: b.fieldgate }
            exp_annotations: { summary: Writes pass unjudged because the API server cannot call b.fieldgate. }
      - eval_time: 12m
        alertname: FieldgateRuleThrows
        exp_alerts:
          - exp_labels: { severity: warning, kind: Pod, rule: r }
            exp_annotations:
              { summary: "The rule Pod/r throws or runs out of time. Fix it, or turn it off with --mode." }
      - { eval_time: 25m, alertname: FieldgateCallsFailing }
      - { eval_time: 25m, alertname: FieldgateFailingOpen }
      - { eval_time: 25m, alertname: FieldgateRuleThrows }

  - name: a later burst fires too, and neither denials nor other webhooks do
    interval: 1m
    input_series:
      - series: apiserver_admission_webhook_rejection_count{name="a.fieldgate", error_type="calling_webhook_error"}
        values: 40x19 45x10
      - series: apiserver_admission_webhook_rejection_count{name="b.fieldgate", error_type="no_error"}
        values: 0+5x30
      - series: apiserver_admission_webhook_rejection_count{name="other.example", error_type="calling_webhook_error"}
        values: 0+5x30
      - series: fieldgate_violations_total{kind="Pod", rule="r", outcome="error"}
        values: _x15 0x15
    alert_rule_test:
      - { eval_time: 18m, alertname: FieldgateCallsFailing }
      - { eval_time: 22m, alertname: FieldgateCallsFailing, exp_alerts: *failing }
      - { eval_time: 18m, alertname: FieldgateRuleThrows }

  - name: what lasts
    interval: 1m
    input_series:
      - { series: 'fieldgate_certificate_expiry_timestamp_seconds{instance="due"}', values: 86400x20 }
      - { series: 'fieldgate_certificate_expiry_timestamp_seconds{instance="fine"}', values: 2592000x20 }
      - { series: 'fieldgate_cache_age_seconds{instance="due", resource="secrets"}', values: 0+60x20 }
      - { series: 'fieldgate_cache_age_seconds{instance="fine", resource="secrets"}', values: 20x20 }
      - { series: 'fieldgate_refused_requests_total{code="429"}', values: 0+1x20 }
      - { series: 'fieldgate_unenforced_rules{kind="Pod", reason="unregistered"}', values: 0x17 2x3 }
      - { series: 'fieldgate_unenforced_rules{kind="Service", reason="unregistered"}', values: 0x20 }
      - { series: 'fieldgate_enforcement_unknown{instance="due"}', values: 1x20 }
      - { series: 'fieldgate_enforcement_unknown{instance="fine"}', values: 0x20 }
      - { series: 'fieldgate_override_expiry_timestamp_seconds{override="due"}', values: 86400x20 }
      - { series: 'fieldgate_override_expiry_timestamp_seconds{override="later"}', values: 2592000x20 }
      - { series: 'fieldgate_override_expiry_timestamp_seconds{override="over"}', values: 60x20 }
      - { series: 'fieldgate_overrides{state="ignored"}', values: 1x20 }
      - { series: 'fieldgate_overrides_age_seconds{instance="due"}', values: 0+60x20 }
      - { series: 'fieldgate_overrides_age_seconds{instance="fine"}', values: 20x20 }
      - { series: 'fieldgate_audit_kind_failing{kind="Pod"}', values: 1x20 }
      - { series: 'fieldgate_audit_kind_failing{kind="Job"}', values: 0x20 }
      - { series: 'fieldgate_audit_last_pass_timestamp_seconds{kind="Pod"}', values: 60x20 }
      - { series: 'fieldgate_audit_last_pass_timestamp_seconds{kind="Job"}', values: 0+60x20 }
      - { series: 'fieldgate_audit_report_writes_total{result="failed"}', values: 0+1x20 }
      - { series: 'fieldgate_audit_report_writes_total{result="created"}', values: 0+1x20 }
      - { series: 'fieldgate_decisions_total{kind="other"}', values: 0+1x20 }
      - { series: 'fieldgate_refused_requests_total{code="404"}', values: 0+1x20 }
      - { series: 'fieldgate_log_lines_dropped_total{instance="due"}', values: 0+1x20 }
      - {
          series: 'apiserver_admission_webhook_admission_duration_seconds_bucket{name="a.fieldgate", le="1"}',
          values: 0+90x20,
        }
      - {
          series: 'apiserver_admission_webhook_admission_duration_seconds_bucket{name="a.fieldgate", le="2.5"}',
          values: 0+100x20,
        }
      - {
          series: 'apiserver_admission_webhook_admission_duration_seconds_bucket{name="a.fieldgate", le="+Inf"}',
          values: 0+100x20,
        }
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 18m
        exp_samples:
          - { labels: '{alertname="FieldgateCertificateExpiring"}', value: 1 }
          - { labels: '{alertname="FieldgateCacheStale"}', value: 1 }
          - { labels: '{alertname="FieldgateRulesUnenforced"}', value: 1 }
          - { labels: '{alertname="FieldgateEnforcementUnknown"}', value: 1 }
          - { labels: '{alertname="FieldgateKindWithoutValidator"}', value: 1 }
          - { labels: '{alertname="FieldgateRefusingRequests"}', value: 1 }
          - { labels: '{alertname="FieldgateDroppingLogLines"}', value: 1 }
          - { labels: '{alertname="FieldgateSlow"}', value: 1 }
          - { labels: '{alertname="FieldgateAuditFailing"}', value: 1 }
          - { labels: '{alertname="FieldgateAuditBehind"}', value: 1 }
          - { labels: '{alertname="FieldgateReportsFailing"}', value: 1 }
          - { labels: '{alertname="FieldgateOverrideExpiring"}', value: 1 }
          - { labels: '{alertname="FieldgateOverrideIgnored"}', value: 1 }
          - { labels: '{alertname="FieldgateOverridesStale"}', value: 1 }
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 40m
        exp_samples:
          - { labels: '{alertname="FieldgateAbsent"}', value: 1 }
