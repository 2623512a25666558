apiVersion: 1
providers:
  - name: benchtable
    type: file
    options:
      path: /etc/grafana/dashboards
