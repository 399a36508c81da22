const LABELS = { app: "web" };

export const podSpec = (container = {}, more = {}) => ({
  containers: [{ name: "web", image: "web:1", ...container }],
  ...more,
});

/** An object of any kind that holds a Pod. */
export function workload(kind, spec = podSpec(), { labels = {}, ...metadata } = {}) {
  const template = (more) => ({ metadata: { labels: { ...LABELS, ...labels } }, spec: { ...spec, ...more } });
  const selected = { selector: { matchLabels: LABELS }, template: template() };
  const job = { spec: { template: template({ restartPolicy: "Never" }) } };
  const [apiVersion, body] = {
    Pod: ["v1", template()],
    PodTemplate: ["v1", { template: template() }],
    ReplicationController: ["v1", { spec: { template: template() } }],
    Job: ["batch/v1", job],
    CronJob: ["batch/v1", { spec: { schedule: "@daily", jobTemplate: job } }],
  }[kind] ?? ["apps/v1", { spec: selected }];
  return { apiVersion, kind, ...body, metadata: { name: "web", ...body.metadata, ...metadata } };
}

/** What stands before `spec` in the paths of each kind. */
export const POD_PATHS = {
  Pod: "",
  PodTemplate: "template.",
  ReplicationController: "spec.template.",
  ReplicaSet: "spec.template.",
  Deployment: "spec.template.",
  StatefulSet: "spec.template.",
  DaemonSet: "spec.template.",
  Job: "spec.template.",
  CronJob: "spec.jobTemplate.spec.template.",
};
