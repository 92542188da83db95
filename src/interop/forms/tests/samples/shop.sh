#!/bin/sh
set -eu
VHOST=${VHOST:-shop}

rabbitmqadmin -V "$VHOST" declare exchange name=orders type=topic
rabbitmqadmin -V "$VHOST" declare queue name=billing arguments='{"x-message-ttl": 60000}'
rabbitmqadmin --vhost "$VHOST" declare binding --source orders --destination-type queue \
    --destination billing --routing-key 'order.*.paid'
rabbitmqctl set_policy -p "$VHOST" limit '^billing$' '{"max-length": 1000}' --priority 1 --apply-to queues
