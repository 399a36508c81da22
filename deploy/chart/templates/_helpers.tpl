{{- define "fieldgate.image" }}
{{- if kindIs "string" .Values.image }}
{{- required "set image to the image that you built and pushed" .Values.image }}
{{- else }}
{{- required "set image.repository to the image that you built and pushed" .Values.image.repository }}
{{- with .Values.image.tag }}:{{ kindIs "string" . | ternary . (int64 .) }}{{ end }}
{{- with .Values.image.digest }}@{{ . }}{{ end }}
{{- end }}
{{- end }}
