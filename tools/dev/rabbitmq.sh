# shellcheck shell=bash
# `./dev rabbitmq`: each command gets a throwaway RabbitMQ on loopback, which ends with it.

rabbitmq_usage() {
    cat <<'USAGE'
Usage: ./dev rabbitmq COMMAND

  fresh [--seed S] [--count N]   record N random cases with a new seed, and run the engine on them
        [--tiers TIER...]        only these kinds of case
  record CASES -o OUTPUT         fill in what RabbitMQ does at each step of these cases
  check [CASES...]               compare recorded cases with RabbitMQ (default: tests/conformance)
  differences [CASES...]         store where another version departs from the recorded cases
  import DEFINITIONS             show what RabbitMQ makes of a definitions file
  verdicts CASES [--check]       record whether RabbitMQ takes each definitions file of a list
  healthy                        record the exports of a broker that is in use
  exports [--only NAME...]       run every example's definitions and four programs against RabbitMQ
  witnesses [--seed S] [--count N]
                                 diff N random changes, and publish each witness before and after
  live                           read a broker with 2,000 queues and traffic through the command
  route-cost                     time RabbitMQ's own routing

RMQ_PORT is the AMQP port (5772). RMQ_VERSION is the RabbitMQ to install: 4.2.5, or 3.13.7.
RMQ_PREFIX names an installation to use instead.
USAGE
}

need_rabbitmq() {
    local version=${RMQ_VERSION:-4.2.5}
    if [[ -z ${RMQ_PREFIX:-} ]] && { [[ -n ${RMQ_VERSION:-} ]] || ! have rabbitmq-server; }; then
        export RMQ_PREFIX=${cache:?}/rabbitmq-$version
        [[ -x $RMQ_PREFIX/bin/rabbitmq-server ]] ||
            conda_install "rabbitmq-$version" "rabbitmq-server=$version" ||
            fail "RabbitMQ is missing. Install RabbitMQ $version or micromamba, or set RMQ_PREFIX."
    fi
}

need_go_client() {
    have go && [[ -d /usr/share/gocode/src/github.com/rabbitmq/amqp091-go ]] && return
    apt_install golang-go golang-github-rabbitmq-amqp091-go-dev ||
        fail "Install Debian's golang-go and golang-github-rabbitmq-amqp091-go-dev."
}

need_java_client() {
    have javac && [[ -f /usr/share/java/amqp-client.jar ]] && return
    apt_install default-jdk-headless librabbitmq-client-java ||
        fail "Install Debian's default-jdk-headless and librabbitmq-client-java."
}

need_node_client() {
    local version=0.10.9
    need_node
    export NODE_PATH=${cache:?}/amqplib-$version/node_modules
    [[ -d $NODE_PATH/amqplib ]] && return
    say "Installing amqplib into $cache"
    npm install --prefix "$cache/amqplib-$version" --ignore-scripts --no-audit --no-fund "amqplib@$version" >&2
}

start_rabbitmq() {
    need_rabbitmq
    need_python_packages
    say "Starting RabbitMQ"
    tools/rabbitmq/server.sh start
    trap 'tools/rabbitmq/server.sh stop' EXIT
}

run_rabbitmq() {
    case ${1:-} in
    fresh)
        need_rust
        start_rabbitmq
        rm -rf target/fresh
        python tools/rabbitmq/main.py "$@" --output target/fresh
        CONFORMANCE_DIR=$PWD/target/fresh cargo test --locked --test conformance
        ;;
    record | check | differences | import)
        start_rabbitmq
        python tools/rabbitmq/main.py "$@"
        ;;
    exports)
        need_rust
        need_go_client
        need_java_client
        need_node_client
        start_rabbitmq
        python tools/rabbitmq/exports.py "${@:2}"
        ;;
    verdicts)
        start_rabbitmq
        python tools/rabbitmq/imports.py "${@:2}"
        ;;
    healthy)
        start_rabbitmq
        python tools/rabbitmq/healthy.py tests/imports/exports
        ;;
    witnesses)
        run_build
        node tools/witnesses.js "${@:2}" >target/witnesses.jsonl
        start_rabbitmq
        python tools/rabbitmq/main.py check target/witnesses.jsonl
        ;;
    live)
        [[ -f dist/index.html ]] || fail "Run ./dev build first."
        RMQ_NO_STATISTICS=false start_rabbitmq
        python tools/rabbitmq/live.py
        ;;
    route-cost)
        start_rabbitmq
        tools/rabbitmq/server.sh ctl eval "$(<tools/rabbitmq/route_cost.erl)"
        ;;
    -h | --help) rabbitmq_usage ;;
    *)
        rabbitmq_usage >&2
        exit 2
        ;;
    esac
}
