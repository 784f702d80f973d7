# The same Neo4j and the same safe defaults as `kg db start`. Use it with:
#   export NEO4J_PASSWORD=$(python3 -c "import secrets; print(secrets.token_hex(16))") NEO4J_URI=bolt://localhost:7687
#   docker compose up --detach --wait
services:
  neo4j:
    image: neo4j:5.26.30-community
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    volumes:
      - data:/data
    healthcheck:
      test: [CMD, bash, -c, "exec 3<>/dev/tcp/127.0.0.1/7474"]
      interval: 2s
      retries: 60
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?set NEO4J_PASSWORD to a password of 8 characters or more}
      NEO4J_dbms_security_auth__enabled: "true"
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_server_bolt_telemetry_enabled: "false"
      NEO4J_dbms_security_allow__csv__import__from__file__urls: "false"
      NEO4J_internal_dbms_cypher__ip__blocklist: "0.0.0.0/0,::/0"
      NEO4J_db_tx__log_preallocate: "false"
      NEO4J_db_tx__log_rotation_retention__policy: "keep_none"
      NEO4J_db_tx__log_rotation_size: "32m"
      NEO4J_db_checkpoint_interval_time: "30s"
      NEO4J_internal_dbms_bolt_netty__server__shutdown__quiet__period: "0"
      NEO4J_server_memory_pagecache_size: "512m"
      NEO4J_server_bolt_advertised__address: "localhost:7687"
      NEO4J_server_http_advertised__address: "localhost:7474"
      NEO4J_dbms_security_http__access__control__allow__origin: "http://localhost:7474"
      NEO4J_dbms_security_http__static__content__security__policy__header: "default-src 'self'; script-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; font-src 'self' data:; base-uri 'none'; object-src 'none'; frame-ancestors 'none'; connect-src 'self' http://localhost:7475 http://localhost:7687 ws://localhost:7687"
      NEO4J_browser_post__connect__cmd: "config {autoComplete: false}; style http://localhost:7475/style.grass; play http://localhost:7475/guide.html"
      NEO4J_server_memory_heap_max__size: "1500m"

  # Browser's style and guide.
  guide:
    image: python:3.11-alpine
    user: nobody
    read_only: true
    init: true
    working_dir: /genekg
    command: [python, -m, cypher.serve_guide, 0.0.0.0, "7475", "http://localhost:7474"]
    ports:
      - 127.0.0.1:7475:7475
    volumes:
      - ./cypher:/genekg/cypher:ro

volumes:
  data:
