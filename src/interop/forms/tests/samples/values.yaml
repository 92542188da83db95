rabbitmq:
  replicaCount: 3
  extraSecrets:
    load-definition:
      load_definition.json: |
        {
          "vhosts": [{ "name": "shop" }],
          "exchanges": [{ "name": "orders", "vhost": "shop", "type": "topic" }],
          "queues": [
            { "name": "billing", "vhost": "shop", "arguments": { "x-message-ttl": 60000 } }
          ],
          "bindings": [
            { "source": "orders", "vhost": "shop", "destination": "billing",
              "destination_type": "queue", "routing_key": "order.*.paid" }
          ],
          "policies": [
            { "name": "limit", "vhost": "shop", "pattern": "^billing$", "apply-to": "queues",
              "priority": 1, "definition": { "max-length": 1000 } }
          ]
        }
