# One route behind a Service, with probes and metrics. Build the image from the repository's
# Dockerfile, put it where the cluster can pull it, name it below, and then:
#   kubectl create secret generic orders --from-literal=SHOP_NAME=Acme
#   kubectl apply -f orders.yaml
apiVersion: v1
kind: ConfigMap
metadata:
  name: orders
data:
  orders.camel.yaml: |
    - route:
        id: orders
        from:
          uri: platform-http:/orders
          steps:
            - log: An order came in
            - setBody:
                constant: "Thank you, from {{shop.name}}"
  application.properties: |
    camel.main.name=orders
    shop.name=the shop
  application-prod.properties: |
    camel.main.shutdownTimeout=45
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: orders
spec:
  replicas: 2
  selector:
    matchLabels: { app: orders }
  template:
    metadata:
      labels: { app: orders }
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9876"
        prometheus.io/path: /observe/metrics
    spec:
      # The pause before the stop, then camel.main.shutdownTimeout, and some to spare.
      terminationGracePeriodSeconds: 60
      # Otherwise each Service sets variables such as ORDERS_PORT, which would override properties.
      enableServiceLinks: false
      containers:
        - name: arriero
          image: arriero:0.1.0
          args: [run, /routes, --profile=prod, --observe, --logging-json]
          envFrom:
            - secretRef: { name: orders }
          ports:
            - { name: http, containerPort: 8080 }
            - { name: management, containerPort: 9876 }
          readinessProbe:
            httpGet: { path: /observe/health/ready, port: management }
            periodSeconds: 2
          livenessProbe:
            httpGet: { path: /observe/health/live, port: management }
          lifecycle:
            # Requests keep coming until every node has learnt that the pod is going.
            preStop:
              exec: { command: [sleep, "5"] }
          resources:
            requests: { cpu: 50m, memory: 32Mi }
            limits: { memory: 512Mi }
          securityContext:
            runAsNonRoot: true
            runAsUser: 1000
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: routes, mountPath: /routes, readOnly: true }
      volumes:
        - name: routes
          configMap: { name: orders }
---
apiVersion: v1
kind: Service
metadata:
  name: orders
spec:
  selector: { app: orders }
  ports:
    - { name: http, port: 80, targetPort: http }
