{{- define "fleetpulse.name" -}}
{{- ternary .Release.Name (printf "%s-fleetpulse" .Release.Name) (contains "fleetpulse" .Release.Name) | trunc 54 | trimSuffix "-" -}}
{{- end }}

{{/* For objects outside the release's namespace, where releases of one name would collide. */}}
{{- define "fleetpulse.globalName" -}}
{{ .Release.Namespace }}:{{ include "fleetpulse.name" . }}
{{- end }}

{{- define "fleetpulse.selector" -}}
app.kubernetes.io/name: fleetpulse
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "fleetpulse.labels" -}}
{{ include "fleetpulse.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{- define "fleetpulse.metadata" -}}
name: {{ include "fleetpulse.name" . }}
namespace: {{ .Release.Namespace | quote }}
labels:
  {{- include "fleetpulse.labels" . | nindent 2 }}
{{- end }}

{{/* Not empty when callers sign in through the home cluster. */}}
{{- define "fleetpulse.reviews" -}}
{{- if and .Values.auth.enabled .Values.auth.kubernetes.enabled }}true{{ end -}}
{{- end }}

{{/* The name of the Secret with Prometheus's token. Empty when none is needed. */}}
{{- define "fleetpulse.metricsSecret" -}}
{{- if and .Values.auth.enabled .Values.serviceMonitor.enabled -}}
{{ .Values.serviceMonitor.tokenSecret.name | default (printf "%s-metrics" (include "fleetpulse.name" .)) }}
{{- end -}}
{{- end }}

{{/* Not empty when the gateway serves HTTPS. To the gateway, a blank setting is an absent one. */}}
{{- define "fleetpulse.tls" -}}
{{- $on := get (.Values.config | default dict) "tlsCertFile" -}}
{{- range .Values.extraEnv -}}
{{- if eq (toString .name) "FLEETPULSE_TLS_CERT_FILE" }}{{ $on = or $on .value .valueFrom }}{{ end -}}
{{- end -}}
{{- if $on }}true{{ end -}}
{{- end }}

{{- define "fleetpulse.image" -}}
{{- $repository := .Values.image.repository -}}
{{- $tag := .Values.image.tag | default .Chart.AppVersion -}}
{{- if regexMatch "@.+:" $repository }}{{ $repository }}
{{- else if hasPrefix "sha256:" $tag }}{{ $repository }}@{{ $tag }}
{{- else }}{{ $repository }}:{{ $tag }}
{{- end -}}
{{- end }}

{{- define "fleetpulse.check" -}}
{{- $config := .Values.config | default dict -}}
{{- $auth := $config.auth | default dict -}}
{{- /* Helm drops the default of a key that is left blank, which would then read as false. */ -}}
{{- if not (kindIs "bool" .Values.auth.enabled) -}}
{{- fail "Set auth.enabled to true or false." -}}
{{- end -}}
{{- if not .Values.image.repository -}}
{{- fail "Set image.repository to where you pushed the image. See docs/deploying.md." -}}
{{- end -}}
{{- if and (gt (int .Values.replicas) 1) (not .Values.postgresql.urlSecret.name) -}}
{{- fail "More than one replica needs PostgreSQL. Set postgresql.urlSecret.name." -}}
{{- end -}}
{{- if not (or .Values.home.enabled .Values.members.kubeconfigSecret.name $config.gateways) -}}
{{- fail "There is nothing to watch. Set home.enabled, members.kubeconfigSecret.name or config.gateways." -}}
{{- end -}}
{{- if and .Values.auth.enabled (not (or .Values.auth.kubernetes.enabled $auth.oidc $auth.tokens $auth.tokenReview)) -}}
{{- fail "Nobody could sign in. Set auth.kubernetes.enabled, or a method in config.auth." -}}
{{- end -}}
{{- if and $auth (not .Values.auth.enabled) -}}
{{- fail "config.auth is set, but auth.enabled is false. Remove one of them." -}}
{{- end -}}
{{- $owned := dict "writeStatus" "writeStatus" "kubeconfig" "members.kubeconfigSecret" "databaseUrl" "postgresql.urlSecret" "dataDir" "persistence" "listen" "service.port" "allowUnauthenticated" "auth.enabled" -}}
{{- range $key, $value := $owned -}}
{{- if hasKey $config $key }}{{ fail (printf "The chart sets config.%s. Use the value %s." $key $value) }}{{ end -}}
{{- end -}}
{{- end }}
