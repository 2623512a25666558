# Debian's packages, and a PostgreSQL server that lasts for one run.

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# PostgreSQL refuses to run as root.
as_ordinary_user() {
  if [ "$(id -u)" = 0 ]; then (cd / && runuser -u postgres -- "$@"); else "$@"; fi
}

install_debian_packages() {
  local package missing=()
  for package in "$@"; do
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' ||
      missing+=("$package")
  done
  [ ${#missing[@]} = 0 ] && return
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}

start_postgresql() {
  local port
  postgresql_bin=$(dirname "$(ls -v /usr/lib/postgresql/*/bin/pg_ctl | tail -1)")
  port=$(.venv/bin/python -c 'from benchmarks.service import free_port; print(free_port())')
  mkdir "$1/postgresql"
  if [ "$(id -u)" = 0 ]; then chmod go+x "$1" && chown postgres "$1/postgresql"; fi
  postgresql_data=$1/postgresql/data
  as_ordinary_user "$postgresql_bin/initdb" --pgdata "$postgresql_data" --username postgres \
    --auth trust --encoding UTF8 --locale C.UTF-8 --no-sync >/dev/null
  as_ordinary_user "$postgresql_bin/pg_ctl" start --wait --silent --pgdata "$postgresql_data" \
    --log "$1/postgresql/log" \
    --options "-p $port -c listen_addresses=127.0.0.1 -k $1/postgresql -c fsync=off"
  export BENCHTABLE_TEST_POSTGRESQL_URL=postgresql://postgres@127.0.0.1:$port/postgres
}

stop_postgresql() {
  [ -z "${postgresql_data:-}" ] ||
    as_ordinary_user "$postgresql_bin/pg_ctl" stop --silent --mode immediate --pgdata "$postgresql_data"
}
