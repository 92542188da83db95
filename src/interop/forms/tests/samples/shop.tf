variable "vhost" {
  default = "shop"
}

resource "rabbitmq_exchange" "orders" {
  name  = "orders"
  vhost = var.vhost

  settings {
    type    = "topic"
    durable = true
  }
}

resource "rabbitmq_queue" "billing" {
  name  = "billing"
  vhost = var.vhost

  settings {
    durable        = true
    arguments_json = jsonencode({ "x-message-ttl" = 60 * 1000 })
  }
}

resource "rabbitmq_binding" "paid" {
  source           = rabbitmq_exchange.orders.name
  vhost            = var.vhost
  destination      = rabbitmq_queue.billing.name
  destination_type = "queue"
  routing_key      = "order.*.paid"
}

resource "rabbitmq_policy" "limit" {
  name  = "limit"
  vhost = var.vhost

  policy {
    pattern    = "^${rabbitmq_queue.billing.name}$"
    priority   = 1
    apply_to   = "queues"
    definition = { max-length = "1000" }
  }
}
