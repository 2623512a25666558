scrape_configs:
  - job_name: benchtable
    scrape_interval: 60s
    scrape_timeout: 30s
    authorization:
      # Beside this file. Any text will do for a service that has no read token.
      credentials_file: read-token
    static_configs:
      - targets: ["service:8000"]
