//! Connecting and logging in. As with JDBC, no `PG…` variable and no `.pgpass` has a say.

use std::io;

use arriero_syntax::source::Files;
use bytes::BytesMut;
use jiff::tz::TimeZone;
use postgres_protocol::authentication::md5_hash;
use postgres_protocol::authentication::sasl::{ChannelBinding, SCRAM_SHA_256, ScramSha256};
use postgres_protocol::message::backend::Message;
use postgres_protocol::message::frontend;
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use super::super::super::address::{Address, Tls};
use super::super::tls;
use super::wire::{Stream, Wire, read_failure};
use crate::driver::ServerFailure;

/// The SQLSTATE of a login that `pg_hba.conf` has no line for.
const NOT_AUTHORIZED: &str = "28000";

pub(super) async fn log_in(address: &Address, files: &Files) -> sqlx::Result<Wire> {
    let mut socket = tls::connect_tcp(address).await?;
    if address.tls == Tls::Off {
        return start_session(Box::new(socket), address).await;
    }
    let mut request = BytesMut::new();
    frontend::ssl_request(&mut request);
    socket.write_all(&request).await?;
    let offers_tls = socket.read_u8().await? == b'S';
    if !offers_tls {
        return match address.tls {
            Tls::IfOffered => start_session(Box::new(socket), address).await,
            _ => Err(tls::not_offered()),
        };
    }
    let error = match tls::handshake(socket, address, files).await {
        Ok(stream) => match start_session(Box::new(stream), address).await {
            Err(error) if has_state(&error, NOT_AUTHORIZED) => error,
            session => return session,
        },
        Err(error) => error,
    };
    if address.tls != Tls::IfOffered {
        return Err(error);
    }
    // As in libpq, `prefer` goes on without TLS where TLS does not get in.
    match start_session(Box::new(tls::connect_tcp(address).await?), address).await {
        Err(second) if has_state(&second, NOT_AUTHORIZED) => Err(error),
        session => session,
    }
}

fn has_state(error: &sqlx::Error, state: &str) -> bool {
    ServerFailure::of(error)
        .is_some_and(|failure| failure.fault.field("SQLState") == Some(&state.into()))
}

async fn start_session(stream: Box<dyn Stream>, address: &Address) -> sqlx::Result<Wire> {
    let user = match &address.user {
        Some(user) => user.to_string(),
        None => whoami::username().unwrap_or_default(),
    };
    let password = address.password.as_ref().map_or("", |password| password.expose()).as_bytes();
    let zone = time_zone();
    // PgBouncer accepts each of these, and keeps them apart for each client.
    let settings = [
        ("user", user.as_str()),
        ("database", if address.database.is_empty() { &user } else { address.database.as_str() }),
        ("application_name", address.application_name.as_str()),
        ("client_encoding", "UTF8"),
        ("DateStyle", "ISO, MDY"),
        ("TimeZone", zone.as_str()),
        // The lexer relies on it.
        ("standard_conforming_strings", "on"),
    ];
    let mut wire = Wire::new(stream);
    let mut request = BytesMut::new();
    let options = address.session_options.as_deref().map(|options| ("options", options));
    frontend::startup_message(settings.into_iter().chain(options), &mut request)?;
    // Present until the server has proved that it knows the password too.
    let mut scram: Option<ScramSha256> = None;
    loop {
        wire.send(&request.split()).await?;
        match (wire.receive().await?, &mut scram) {
            (Message::ErrorResponse(body), _) => return Err(read_failure(&body)?.into()),
            (Message::AuthenticationCleartextPassword, None) => {
                frontend::password_message(password, &mut request)?;
            }
            (Message::AuthenticationMd5Password(body), None) => {
                let hash = md5_hash(user.as_bytes(), password, body.salt());
                frontend::password_message(hash.as_bytes(), &mut request)?;
            }
            (Message::AuthenticationSasl(_), None) => {
                let started = ScramSha256::new(password, ChannelBinding::unsupported());
                frontend::sasl_initial_response(SCRAM_SHA_256, started.message(), &mut request)?;
                scram = Some(started);
            }
            (Message::AuthenticationSaslContinue(body), Some(started)) => {
                started.update(body.data())?;
                frontend::sasl_response(started.message(), &mut request)?;
            }
            (Message::AuthenticationSaslFinal(body), Some(started)) => {
                started.finish(body.data())?;
                scram = None;
            }
            (Message::BackendKeyData(key), None) => wire.process_id = key.process_id(),
            (Message::ReadyForQuery(_), None) => return Ok(wire),
            (Message::AuthenticationOk | Message::ParameterStatus(_), None) => {}
            (Message::NoticeResponse(_), _) => {}
            _ => {
                let refusal =
                    "the server asks for a login other than password, md5 or scram-sha-256";
                return Err(io::Error::other(refusal).into());
            }
        }
    }
}

/// This machine's time zone, as PostgreSQL takes it.
fn time_zone() -> String {
    let zone = TimeZone::system();
    if let Some(name) = zone.iana_name() {
        return name.to_owned();
    }
    if let Some(rule) = std::env::var("TZ").ok().filter(|rule| TimeZone::posix(rule).is_ok()) {
        return rule;
    }
    // All that is known of a zone with no name is its offset, which POSIX counts westwards.
    let now = arriero_core::exchange::Clock::real().now();
    format!("GMT{}", zone.to_offset(now).negate())
}
