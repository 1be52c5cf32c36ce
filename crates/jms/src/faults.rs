//! The exceptions of JMS, and those that Spring wraps them in.

use std::fmt::Display;

use arriero_core::value::Fault;
use arriero_core::{class, fault};
use ecow::eco_format;

pub(crate) fn jms(message: impl Display) -> Fault {
    fault!("jakarta.jms.JMSException", "{message}")
}

pub(crate) fn security(message: impl Display) -> Fault {
    fault!("jakarta.jms.JMSSecurityException", "{message}")
}

pub(crate) fn no_destination(message: impl Display) -> Fault {
    fault!("jakarta.jms.InvalidDestinationException", "{message}")
}

pub(crate) fn format(message: impl Display) -> Fault {
    fault!("jakarta.jms.MessageFormatException", "{message}")
}

pub(crate) fn not_amqp() -> Fault {
    jms("The broker's port does not speak AMQP 1.0, which is all that arriero speaks. On ActiveMQ \
         Classic, enable an `amqp://` or `auto://` transport connector and use its port. On \
         Artemis, add `AMQP` to the acceptor's `protocols`. If the port has TLS, say so in the URL")
}

fn is_jms(fault: &Fault) -> bool {
    fault.class().is_a(class!("jakarta.jms.JMSException"))
}

/// A connection's failure as JMS reports it.
pub(crate) fn lost(cause: Fault) -> Fault {
    if is_jms(&cause) { cause } else { jms("No connection to the broker").caused_by(cause) }
}

/// A JMS exception as Spring's `JmsTemplate` passes it on.
pub(crate) fn translated(cause: Fault) -> Fault {
    let class = match cause.class().simple_name() {
        _ if !is_jms(&cause) => return cause,
        "JMSSecurityException" => class!("org.springframework.jms.JmsSecurityException"),
        "InvalidDestinationException" => {
            class!("org.springframework.jms.InvalidDestinationException")
        }
        "MessageFormatException" => class!("org.springframework.jms.MessageFormatException"),
        _ => class!("org.springframework.jms.UncategorizedJmsException"),
    };
    Fault::new(class, Some(eco_format!("{}", cause.message().map_or("", |it| it)))).caused_by(cause)
}
