apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: holdco
spec:
  serviceName: holdco
  replicas: 2
  podManagementPolicy: Parallel
  selector:
    matchLabels: { app.kubernetes.io/name: holdco }
  template:
    metadata:
      labels: { app.kubernetes.io/name: holdco }
      annotations: { prometheus.io/scrape: "true", prometheus.io/port: "9464" }
    spec:
      # Agents could read the token.
      automountServiceAccountToken: false
      # The service would set HOLDCO_PORT to a URL.
      enableServiceLinks: false
      # The pause, the drain, and then the time that agents get to stop.
      terminationGracePeriodSeconds: 340
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: { type: RuntimeDefault }
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app.kubernetes.io/name: holdco }
      containers:
        - name: holdco
          image: holdco
          envFrom:
            - configMapRef: { name: holdco }
            - secretRef: { name: holdco }
          ports:
            - { name: http, containerPort: 3100 }
            - { name: metrics, containerPort: 9464 }
          # A migration can take minutes.
          startupProbe:
            httpGet: { path: /api/health/live, port: http }
            periodSeconds: 2
            failureThreshold: 300
          livenessProbe:
            httpGet: { path: /api/health/live, port: http }
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: { path: /api/health/ready, port: http }
            periodSeconds: 5
            timeoutSeconds: 3
          # A server with no runs stops at once, and the ingress needs a moment to hear of it.
          lifecycle:
            preStop:
              exec: { command: [sleep, "5"] }
          # Agents run in this container too.
          resources:
            requests: { cpu: 500m, memory: 1Gi }
            limits: { memory: 8Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: data, mountPath: /data }
            - { name: home, mountPath: /home/holdco }
            - { name: tmp, mountPath: /tmp }
      volumes:
        - { name: home, emptyDir: {} }
        - { name: tmp, emptyDir: {} }
  volumeClaimTemplates:
    - metadata: { name: data }
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: { storage: 20Gi }
---
apiVersion: v1
kind: Service
metadata:
  name: holdco
spec:
  selector: { app.kubernetes.io/name: holdco }
  ports:
    - { name: http, port: 80, targetPort: http }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: holdco
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app.kubernetes.io/name: holdco }
