# make .env                  writes random passwords, once
# docker compose up -d       Elasticsearch on localhost:9200, the page on localhost:8000
# docker compose run --rm operator index --places city.osm.pbf --streets city.osm.pbf
# docker compose --profile kibana up -d     adds Kibana on localhost:5601
name: worthwalk

x-worthwalk: &worthwalk
  build: .
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-cluster: &cluster
  WORTHWALK_ES_URL: http://elasticsearch:9200
  WORTHWALK_NAME: ${WORTHWALK_NAME:-places}

x-after-accounts: &after-accounts
  accounts:
    condition: service_completed_successfully

services:
  # A new volume is root's, and Elasticsearch must be able to write its snapshots there.
  backups:
    image: &elasticsearch docker.elastic.co/elasticsearch/elasticsearch:9.5.2
    user: root
    network_mode: none
    entrypoint: [install, -d, -o, "1000", -m, "700", /backups]
    volumes: ["backups:/backups"]

  elasticsearch:
    image: *elasticsearch
    restart: unless-stopped
    environment:
      ELASTIC_PASSWORD: ${ELASTIC_PASSWORD:?run make .env}
      ES_JAVA_OPTS: -Xms${ELASTIC_HEAP:-2g} -Xmx${ELASTIC_HEAP:-2g}
      discovery.type: single-node
      path.repo: /backups
      xpack.license.self_generated.type: basic
      xpack.ml.enabled: "false"
      xpack.security.enabled: "true"
      # Traffic stays on this host.
      xpack.security.http.ssl.enabled: "false"
      cluster.routing.allocation.disk.watermark.low: 2gb
      cluster.routing.allocation.disk.watermark.high: 1500mb
      cluster.routing.allocation.disk.watermark.flood_stage: 1gb
    ports: ["127.0.0.1:9200:9200"]
    volumes: ["elasticsearch:/usr/share/elasticsearch/data", "backups:/backups"]
    depends_on:
      backups:
        condition: service_completed_successfully
    healthcheck:
      test:
        - CMD-SHELL
        - >-
          curl --silent --fail --output /dev/null --user "elastic:$$ELASTIC_PASSWORD"
          "localhost:9200/_cluster/health?wait_for_status=yellow&timeout=5s"
      interval: 5s
      timeout: 10s
      retries: 60

  accounts:
    <<: *worthwalk
    entrypoint: [python, /opt/deploy/accounts.py]
    environment:
      <<: *cluster
      WORTHWALK_ES_USER: elastic
      WORTHWALK_ES_PASSWORD: ${ELASTIC_PASSWORD:?run make .env}
      OPERATOR_PASSWORD: ${OPERATOR_PASSWORD:?run make .env}
      WEB_PASSWORD: ${WEB_PASSWORD:?run make .env}
      ANALYST_PASSWORD: ${ANALYST_PASSWORD:?run make .env}
      KIBANA_PASSWORD: ${KIBANA_PASSWORD:?run make .env}
    depends_on:
      elasticsearch:
        condition: service_healthy

  app:
    <<: *worthwalk
    restart: unless-stopped
    environment:
      <<: *cluster
      WORTHWALK_ES_USER: web
      WORTHWALK_ES_PASSWORD: ${WEB_PASSWORD:?run make .env}
      # The port is published on loopback only. Behind a proxy, set this to yes in .env.
      WORTHWALK_PUBLIC: ${WORTHWALK_PUBLIC:-no}
      WORTHWALK_TRUSTED_PROXIES: ${WORTHWALK_TRUSTED_PROXIES:-}
      WORTHWALK_RATE_LIMIT: ${WORTHWALK_RATE_LIMIT:-}
      WORTHWALK_OPEN_PARTS: ${WORTHWALK_OPEN_PARTS:-}
      WORTHWALK_OPERATOR_TOKEN: ${WORTHWALK_OPERATOR_TOKEN:-}
      WORTHWALK_ALLOWED_ORIGINS: ${WORTHWALK_ALLOWED_ORIGINS:-}
      WORTHWALK_URL_PREFIX: ${WORTHWALK_URL_PREFIX:-}
      WORTHWALK_TITLE: ${WORTHWALK_TITLE:-}
      WORTHWALK_LOGO: ${WORTHWALK_LOGO:-}
      WORTHWALK_COLOUR: ${WORTHWALK_COLOUR:-}
      WORTHWALK_TRANSLATIONS: ${WORTHWALK_TRANSLATIONS:-}
    ports: ["127.0.0.1:8000:8000"]
    volumes: ["app:/data", "cache:/cache"]
    depends_on: *after-accounts

  # Runs any worthwalk command on the files in INPUT_FOLDER.
  operator:
    <<: *worthwalk
    profiles: [operator]
    command: [status]
    working_dir: /input
    environment:
      <<: *cluster
      WORTHWALK_ES_USER: operator
      WORTHWALK_ES_PASSWORD: ${OPERATOR_PASSWORD:?run make .env}
    volumes: ["app:/data", "cache:/cache", "${INPUT_FOLDER:-.}:/input:ro"]
    depends_on: *after-accounts

  kibana:
    image: docker.elastic.co/kibana/kibana:9.5.2
    profiles: [kibana]
    restart: unless-stopped
    environment:
      ELASTICSEARCH_HOSTS: http://elasticsearch:9200
      ELASTICSEARCH_USERNAME: kibana_system
      ELASTICSEARCH_PASSWORD: ${KIBANA_PASSWORD:?run make .env}
    ports: ["127.0.0.1:5601:5601"]
    volumes: ["kibana:/usr/share/kibana/data"]
    depends_on: *after-accounts

volumes:
  app:
  backups:
  cache:
  elasticsearch:
  kibana:
