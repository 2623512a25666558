apiVersion: 1
datasources:
  # The dashboard names both by uid, since variables do not expand in its JSON.
  - name: benchtable
    uid: benchtable
    type: yesoreyeram-infinity-datasource
    access: proxy
    url: http://service:8000
    jsonData:
      auth_method: bearerToken
      allowedHosts: ["http://service:8000"]
    secureJsonData:
      # Any text will do for a service that has no read token.
      bearerToken: $BENCHTABLE_READ_TOKEN

  - name: benchtable Prometheus
    uid: benchtable-prometheus
    type: prometheus
    access: proxy
    url: http://prometheus:9090
    jsonData:
      timeInterval: 60s
