//! The list of components.

use arriero_core::endpoint::Registry;
use arriero_core::idempotent::MEMORY_REPOSITORY;
use arriero_engine::components::{controlbus, cron, direct, log, mock, quartz, saga, seda, timer};
use arriero_model::kamelet_component;
use arriero_templates::{json_validator, jsonata, language, mustache};

/// Every component that arriero runs, in the order of the reference.
pub fn registry() -> Registry {
    Registry::default()
        .with(&direct::COMPONENT)
        .with(&seda::COMPONENT)
        .with(&timer::COMPONENT)
        .with(&cron::COMPONENT)
        .with(&quartz::COMPONENT)
        .with(&log::COMPONENT)
        .with(&arriero_http::PLATFORM_HTTP)
        .with(&arriero_http::OTHER_SERVERS)
        .with(&arriero_http::HTTP)
        .with(&arriero_http::REST)
        .with(&arriero_http::OPENAPI)
        .with(&kamelet_component::COMPONENT)
        .with(&arriero_file::FILE)
        .with(&arriero_file::SFTP)
        .with(&arriero_file::FTP)
        .with(&arriero_mail::COMPONENT)
        .with(&arriero_aws::S3)
        .with(&arriero_aws::SQS)
        .with(&json_validator::COMPONENT)
        .with(&arriero_jms::JMS)
        .with(&arriero_jms::ACTIVEMQ)
        .with(&arriero_jms::AMQP)
        .with(&arriero_jms::SJMS)
        .with(&jsonata::COMPONENT)
        .with(&arriero_kafka::COMPONENT)
        .with(&language::COMPONENT)
        .with(&mustache::COMPONENT)
        .with(&arriero_mqtt::PAHO)
        .with(&arriero_mqtt::PAHO_MQTT5)
        .with(&saga::COMPONENT)
        .with(&arriero_sql::COMPONENT)
        .with(&arriero_sql::JDBC)
        .with(&arriero_stream::COMPONENT)
        .with(&mock::MOCK)
        .with(&mock::STUB)
        .with(&controlbus::COMPONENT)
        .with_bean_classes(&[&MEMORY_REPOSITORY])
        .with_features(&[
            &arriero_http::FEATURE,
            &arriero_sql::SQLITE,
            &arriero_sql::POSTGRES,
            &arriero_sql::MYSQL,
            &arriero_file::SFTP_FEATURE,
            &arriero_file::FTP_FEATURE,
            &arriero_mail::FEATURE,
            &arriero_aws::S3_FEATURE,
            &arriero_aws::SQS_FEATURE,
            &arriero_jms::FEATURE,
            &arriero_mqtt::FEATURE,
            &arriero_kafka::FEATURE,
            &arriero_schema::FEATURE,
            arriero_http::TRACE_EXPORTER.feature,
        ])
        .with_trace_exporter(&arriero_http::TRACE_EXPORTER)
        .with_web_server(&arriero_http::WEB_SERVER)
}
