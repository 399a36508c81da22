// The named templates of a chart. Helm has one space of such names for a parent and all its charts,
// so ours start with the chart's name.
import { variable } from "./variables.js";

export const DEFAULT_CHART_NAME = "fieldgate";

/** Whether Helm is rendering for a running cluster. `helm template` is not, and every `lookup` of its is empty. */
export const IS_LIVE = '(lookup "v1" "ServiceAccount" "default" "default")';
export const IS_SUBCHART = '(contains "/charts/" .Template.BasePath)';

export const isActiveNamespace = (expression: string): string =>
  `(eq (lookup "v1" "Namespace" "" ${expression} | dig "status" "phase" "") "Active")`;

export const included = (chartName: string, helper: "name" | "image"): string =>
  variable(`(include "${chartName}.${helper}" $)`);

export function helpersFile(chartName: string): string {
  // A chart of the default name has always used the release's name, also below a parent.
  const ownName =
    chartName === DEFAULT_CHART_NAME
      ? ".Release.Name"
      : `(ternary (print .Release.Name "-" .Chart.Name) .Release.Name ${IS_SUBCHART})`;
  return `{{- define "${chartName}.name" }}
{{- $name := .Values.fullnameOverride | default ${ownName} }}
{{- if gt (len $name) 53 }}
{{- fail (print "the name " $name " is over 53 characters; set fullnameOverride") }}
{{- end }}
{{- /* The charts of a release share .Release, so there each can see which names are taken. */}}
{{- $key := print "fieldgate/" $name }}
{{- if ne (get .Release $key | default .Template.BasePath) .Template.BasePath }}
{{- fail (print "two fieldgate charts would both be called " $name "; write one with --chart-name, or set its fullnameOverride") }}
{{- end }}
{{- $_ := set .Release $key .Template.BasePath }}
{{- $name }}
{{- end }}

{{- define "${chartName}.image" }}
{{- if kindIs "string" .Values.image }}
{{- required "set image to the image that you built and pushed" .Values.image }}
{{- else }}
{{- required "set image.repository to the image that you built and pushed" .Values.image.repository }}
{{- with .Values.image.tag }}:{{ kindIs "string" . | ternary . (int64 .) }}{{ end }}
{{- with .Values.image.digest }}@{{ . }}{{ end }}
{{- end }}
{{- end }}
`;
}
