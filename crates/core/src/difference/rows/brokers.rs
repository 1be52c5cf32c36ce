//! Camel's faults in JMS and MQTT.

differences! {
    JMS_CREDENTIALS = "jms-credentials" {
        camel: "An HTTP caller's credentials and parameters become properties of the JMS message",
        arriero: "They are left out, [as in a Kafka record](running.md#credentials-in-headers)",
        instead: "Remove such headers before the send, with `removeHeaders`, and set those that \
            should cross",
    }
    JMS_FAILED_MESSAGE = "jms-failed-message" {
        camel: "By default a message is acknowledged as it arrives, so one whose exchange fails is \
            logged and lost",
        arriero: "It goes back to the broker, unless the mode is written as `AUTO_ACKNOWLEDGE`",
        instead: "Write `transacted=true` to get it again, or the mode `AUTO_ACKNOWLEDGE` to give \
            it up",
    }
    JMS_REDELIVERED_DESTINATION = "jms-redelivered-destination" {
        camel: "A failed send removes `CamelJmsDestinationName`, so its redelivery goes to another \
            queue",
        arriero: "Only a successful send removes it",
        instead: "Name the destination in a `toD`",
    }
    BROKER_ADDRESS = "broker-address" {
        camel: "Message data in a `toD` can add a level to an MQTT topic, or a second queue or a \
            wildcard to a JMS destination",
        arriero: "The exchange fails",
        instead: "Write each level in the address, and keep those marks out of the data",
    }
    MQTT_DYNAMIC_TOPIC = "mqtt-dynamic-topic" {
        camel: "A `toD` leaves its topic in a header, so every later send goes to that topic too",
        arriero: "It leaves no header, and each send goes where it says",
        instead: "Set the header that overrides the topic, send with `to`, and then remove it",
    }
    MQTT_FAILED_MESSAGE = "mqtt-failed-message" {
        camel: "An MQTT message whose exchange fails is logged and lost. With `manualAcksEnabled`, \
            it waits for the next connection",
        arriero: "It is tried again after a pause, unless `manualAcksEnabled` is written as `false`",
        instead: "Handle the failure in the route, or write `manualAcksEnabled=false` to give it up",
    }
    MQTT_REFUSED_MESSAGE = "mqtt-refused-message" {
        camel: "A send succeeds though an MQTT 5 broker has answered that it refuses the message",
        arriero: "The exchange fails",
        instead: "Give the user the right to publish to that topic",
    }
}
