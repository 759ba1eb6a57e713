# Two nodes on PostgreSQL. docs/operate/deployment.md has the steps.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: seawall
spec:
  replicas: 2
  strategy:
    rollingUpdate: { maxSurge: 1, maxUnavailable: 0 }
  selector:
    matchLabels: { app: seawall }
  template:
    metadata:
      labels: { app: seawall }
    spec:
      # The pause below, plus your longest `timeout`, plus 20 s. A call that is cut off counts as `unknown`.
      terminationGracePeriodSeconds: 120
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: seawall
          image: registry.example.com/seawall:0.1.0
          ports:
            - { name: http, containerPort: 8080 }
          # An upgrade of a large database comes before the first answer.
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            failureThreshold: 900
          # Not /readyz: a restart does nothing for a database that is down.
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 2
            timeoutSeconds: 5
          lifecycle:
            # An idle node stops at once, and requests still come until every proxy has heard that it is going.
            preStop:
              exec: { command: [sleep, "10"] }
          resources:
            requests: { cpu: 500m, memory: 512Mi }
            limits: { memory: 1Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: config, mountPath: /etc/seawall, readOnly: true }
            - { name: secrets, mountPath: /run/secrets/seawall, readOnly: true }
      volumes:
        - name: config
          configMap: { name: seawall }
        - name: secrets
          secret: { secretName: seawall, defaultMode: 0440 }
---
apiVersion: v1
kind: Service
metadata:
  name: seawall
spec:
  selector: { app: seawall }
  ports:
    - { name: http, port: 80, targetPort: http }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: seawall
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app: seawall }
