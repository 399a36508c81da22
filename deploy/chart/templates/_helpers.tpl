{{- define "fieldgate.name" }}
{{- $name := .Values.fullnameOverride | default .Release.Name }}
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

{{- define "fieldgate.image" }}
{{- if kindIs "string" .Values.image }}
{{- required "set image to the image that you built and pushed" .Values.image }}
{{- else }}
{{- required "set image.repository to the image that you built and pushed" .Values.image.repository }}
{{- with .Values.image.tag }}:{{ kindIs "string" . | ternary . (int64 .) }}{{ end }}
{{- with .Values.image.digest }}@{{ . }}{{ end }}
{{- end }}
{{- end }}
