#!/bin/bash
# Runs the "servers" tests against PostgreSQL and a two-node Trino, which it starts on loopback and always stops.
# Programs that are missing are installed from conda-forge with micromamba, into DISTCUT_SERVERS.
# Arguments go to vitest, and a first argument `postgres` skips Trino. `--run COMMAND...` runs that command instead of vitest.
# It needs Linux, openssl, and about 4 GB of memory.
set -euo pipefail
cd "$(dirname "$0")/.."

if [ "$(id -u)" = 0 ]; then
  install_directory=${DISTCUT_SERVERS:-/opt/distcut-servers}
  # PostgreSQL cannot run as root.
  as_postgres=(--reuid nobody --regid "$(id -g nobody)" --clear-groups)
else
  install_directory=${DISTCUT_SERVERS:-${XDG_CACHE_HOME:-$HOME/.cache}/distcut-servers}
  as_postgres=()
fi
# Not in TMPDIR, which PostgreSQL's user may be unable to enter.
run_directory=$(mktemp -d /tmp/distcut-servers.XXXXXX)
chmod 711 "$run_directory"
children=()
export no_proxy=127.0.0.1 NO_PROXY=127.0.0.1

# install_environment NAME FILE ARGS...: creates the environment NAME, unless it already has FILE.
install_environment() {
  local prefix=$install_directory/$1 file=$2
  shift 2
  [ -e "$prefix/$file" ] && return
  command -v micromamba >/dev/null || { echo "micromamba is needed to install $*." >&2; exit 1; }
  micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "$@"
}

# Below the ephemeral range, so that no outgoing connection takes the port before the server binds it.
find_free_port() {
  node -e 'const server = net.createServer();
    const attempt = () => server.listen(20000 + Math.floor(12000 * Math.random()), "127.0.0.1");
    server.on("error", attempt).on("listening", () => {
      console.log(String(server.address().port));
      server.close();
    });
    attempt();'
}

stop_servers() {
  local status=$?
  trap - EXIT
  if [ "$status" != 0 ]; then tail -n 15 "$run_directory"/*.log >&2 || true; fi
  # SIGQUIT is PostgreSQL's quickest clean exit.
  if [ -n "${postgres-}" ]; then kill -QUIT "$postgres" 2>/dev/null || true; fi
  for child in "${children[@]}"; do kill -KILL "$child" 2>/dev/null || true; done
  wait 2>/dev/null
  rm -rf "$run_directory"
  exit "$status"
}
trap stop_servers EXIT
trap 'exit 130' INT
trap 'exit 143' TERM HUP

# Replaces its subshell with the program. With --pdeathsig, a server ends even if this script is killed outright.
exec_postgres() {
  cd "$run_directory/postgres"
  exec setpriv "${as_postgres[@]}" --pdeathsig QUIT "$postgres_bin/$1" "${@:2}"
}

start_postgres() {
  postgres_bin=$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -n 1)
  if [ ! -x "$postgres_bin/initdb" ]; then
    install_environment postgres bin/initdb postgresql
    postgres_bin=$install_directory/postgres/bin
  fi
  local port password
  port=$(find_free_port)
  password=$(node -p 'crypto.randomUUID()')
  mkdir -m 700 "$run_directory/postgres"
  echo "$password" >"$run_directory/postgres/password"
  openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=localhost \
    -keyout "$run_directory/postgres/server.key" -out "$run_directory/server.crt" 2>/dev/null
  export DISTCUT_TEST_POSTGRES_CERTIFICATE=$run_directory/server.crt
  chmod 644 "$run_directory/server.crt"
  if [ "$(id -u)" = 0 ]; then chown -R nobody "$run_directory/postgres"; fi
  (exec_postgres initdb -D data -U distcut -A scram-sha-256 --pwfile password -E UTF8 --no-locale --no-sync) >"$run_directory/postgres.log"
  exec_postgres postgres -D data -p "$port" -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=off \
    -c ssl=on -c ssl_cert_file="$run_directory/server.crt" -c ssl_key_file="$run_directory/postgres/server.key" \
    >>"$run_directory/postgres.log" 2>&1 &
  postgres=$!
  until "$postgres_bin/pg_isready" -q -h 127.0.0.1 -p "$port"; do
    kill -0 "$postgres"
    sleep 0.2
  done
  export DISTCUT_TEST_POSTGRES=postgres://distcut:$password@127.0.0.1:$port/postgres
}

# start_trino_node NAME PORT SETTING...
start_trino_node() {
  local directory=$run_directory/$1
  mkdir -p "$directory/etc/catalog"
  printf '%s\n' "http-server.http.port=$2" http-server.log.enabled=false "discovery.uri=$DISTCUT_TEST_TRINO" \
    "plugin.dir=$run_directory/plugin" tracing.enabled=false query.max-memory-per-node=700MB \
    query.remote-task.max-error-duration=20s "${@:3}" >"$directory/etc/config.properties"
  printf '%s\n' connector.name=memory memory.max-data-per-node=500MB >"$directory/etc/catalog/memory.properties"
  printf '%s\n' connector.name=tpch tpch.splits-per-node=4 >"$directory/etc/catalog/tpch.properties"
  (cd "$directory" && exec setpriv --pdeathsig KILL "$java" -cp "$trino/lib/*" -Xmx1500M -XX:+ExitOnOutOfMemoryError \
    "${jit[@]}" -XX:+UseG1GC -XX:ReservedCodeCacheSize=256M -Djdk.attach.allowAttachSelf=true -Dfile.encoding=UTF-8 -Djava.net.preferIPv4Stack=true \
    -Dnode.environment=test "-Dnode.id=$1" -Dnode.bind-ip=127.0.0.1 -Dnode.internal-address=127.0.0.1 \
    -Dnode.external-address=127.0.0.1 -Dconfig=etc/config.properties io.trino.server.TrinoServer) \
    </dev/null >"$run_directory/$1.log" 2>&1 &
  children+=($!)
}

# The tests wait until both nodes are active.
start_trino() {
  java=java
  if ! java -version 2>&1 | grep -E 'version "(17|21)\.' >/dev/null; then
    install_environment java bin/java openjdk=17
    java=$install_directory/java/bin/java
  fi
  install_environment trino opt/trino-server --no-deps trino-server=434
  trino=$install_directory/trino/opt/trino-server
  mkdir "$run_directory/plugin"
  ln -s "$trino/plugin/memory" "$trino/plugin/tpch" "$run_directory/plugin"
  local port
  port=$(find_free_port)
  export DISTCUT_TEST_TRINO=http://127.0.0.1:$port
  start_trino_node coordinator "$port" coordinator=true node-scheduler.include-coordinator=true web-ui.enabled=false
  start_trino_node worker "$(find_free_port)" coordinator=false
  # One test stops the worker.
  export DISTCUT_TEST_TRINO_WORKER=${children[-1]}
}

command=(node_modules/.bin/vitest run --project servers "$@")
# On the tests' small tables, Java's optimizing compiler costs more than it saves.
jit=(-XX:TieredStopAtLevel=1)
if [ "${1-}" = --run ]; then command=("${@:2}") jit=(); fi

npm run --silent prepare
start_postgres
if [ "${1-}" != postgres ]; then start_trino; fi
# In the background, so that a signal is handled at once.
"${command[@]}" &
children+=($!)
wait $! 2>/dev/null
