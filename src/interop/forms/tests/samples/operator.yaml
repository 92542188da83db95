apiVersion: rabbitmq.com/v1beta1
kind: Exchange
metadata:
  name: orders
spec:
  name: orders
  vhost: shop
  type: topic
  durable: true
---
apiVersion: rabbitmq.com/v1beta1
kind: Queue
metadata:
  name: the-queue
spec:
  name: billing
  vhost: shop
  durable: true
  arguments:
    x-message-ttl: 60000
---
apiVersion: rabbitmq.com/v1beta1
kind: Binding
metadata:
  name: paid
spec:
  vhost: shop
  source: orders
  destination: billing
  destinationType: queue
  routingKey: order.*.paid
---
apiVersion: rabbitmq.com/v1beta1
kind: Policy
metadata:
  name: limit
spec:
  name: limit
  vhost: shop
  pattern: ^billing$
  applyTo: queues
  priority: 1
  definition:
    max-length: 1000
