#!/usr/bin/env bash
# A throwaway RabbitMQ that listens on the loopback interface only.
#
#   server.sh start     boot with empty data
#   server.sh restart   stop and boot again, keeping the data
#   server.sh stop      stop, and delete the data
#   server.sh ctl ARGS  run rabbitmqctl against it
#
# RMQ_PREFIX  an installation to use. Otherwise: rabbitmq-server on PATH.
# RMQ_PORT    the AMQP port (5772). Management listens 10000 above it, Erlang
#             distribution 20000 above it and epmd 20001 above it.
# RMQ_NO_STATISTICS  false makes the management API count rates and consumers.
# The login is guest / guest.
set -euo pipefail

port=${RMQ_PORT:-5772}
data=${TMPDIR:-$(dirname "$(mktemp -u)")}/amqp-playground-rabbitmq-$(id -u)-$port

configure() {
    if [[ -n ${RMQ_PREFIX:-} ]]; then
        PATH=$RMQ_PREFIX/lib/rabbitmq/sbin:$RMQ_PREFIX/sbin:$RMQ_PREFIX/bin:$PATH
    fi
    mkdir -p "$data"
    export HOME=$data LANG=C.UTF-8 # the Erlang cookie goes in HOME
    export ERL_EPMD_ADDRESS=127.0.0.1 ERL_EPMD_PORT=$((port + 20001))
    export ERL_AFLAGS="-start_epmd false -kernel inet_dist_use_interface {127,0,0,1} +S 1:1 +SDcpu 1:1 +sbwt none +sbwtdcpu none +sbwtdio none"
    export RABBITMQ_NODENAME=playground@localhost RABBITMQ_DIST_PORT=$((port + 20000))
    export RABBITMQ_CONF_ENV_FILE=$data/env.conf RABBITMQ_CONFIG_FILE=$data/rabbitmq.conf
    export RABBITMQ_ENABLED_PLUGINS_FILE=$data/plugins RABBITMQ_PID_FILE=$data/broker.pid
    export RABBITMQ_MNESIA_BASE=$data/db RABBITMQ_LOG_BASE=$data/log RABBITMQ_SCHEDULER_BIND_TYPE=u
}

alive() { ps -o stat=,args= -p "$1" | grep -E '^[^Z].*(beam|epmd)' >/dev/null; }

running() { [[ -s $data/$1.pid ]] && alive "$(<"$data/$1.pid")"; }

end() {
    running "$1" || return 0
    local pid
    pid=$(<"$data/$1.pid") # the broker deletes this file some time before it exits
    kill "$pid"
    while alive "$pid"; do sleep 0.2; done
}

boot() {
    cd "$data"
    : >env.conf
    : >broker.out
    cat >plugins <<PLUGINS
[rabbitmq_management, rabbitmq_consistent_hash_exchange, rabbitmq_random_exchange,
 rabbitmq_recent_history_exchange, rabbitmq_sharding].
PLUGINS
    cat >rabbitmq.conf <<CONF
listeners.tcp.1 = 127.0.0.1:$port
management.tcp.ip = 127.0.0.1
management.tcp.port = $((port + 10000))
distribution.listener.interface = 127.0.0.1
management_agent.disable_metrics_collector = ${RMQ_NO_STATISTICS:-true}
log.file.level = warning
CONF
    if ! running epmd; then
        nohup epmd >epmd.out 2>&1 &
        echo $! >epmd.pid
    fi
    nohup rabbitmq-server >broker.out 2>&1 &
    local launcher=$!
    for _ in $(seq 600); do
        if grep -qs 'completed with' broker.out; then
            echo "amqp://127.0.0.1:$port and http://127.0.0.1:$((port + 10000)) are up" >&2
            return
        fi
        [[ -n $(ps -o pid= -p "$launcher") ]] || break
        sleep 0.3
    done
    cat broker.out >&2
    end broker
    end epmd
    exit 1
}

case ${1:-} in
start)
    if running broker; then
        echo "Another run is using port $port. Wait for it, or set RMQ_PORT." >&2
        exit 1
    fi
    configure
    rm -rf "$data/db"
    boot
    ;;
restart) configure; end broker; boot ;;
stop) end broker; end epmd; rm -rf "$data" ;;
ctl) configure; exec rabbitmqctl "${@:2}" ;;
*) sed -n '2,13s/^# \{0,1\}//p' "$0" >&2; exit 2 ;;
esac
