//! One connection with its one session: the handshake, and the frames that come in.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use arriero_broker::{Heartbeat, Protocol};
use arriero_core::value::Fault;
use arriero_syntax::limits::Limit;
use bytes::{Buf, Bytes, BytesMut};
use ecow::EcoString;
use foldhash::HashMap;
use tokio::sync::oneshot;

use super::frames::{self, AMQP_HEADER, HEADER_SIZE, SASL_HEADER, fault_of};
use super::read::{Item, Malformed, Reader};
use super::receiving::ReceiverLink;
use super::sections::Prefixes;
use super::sending::{SenderLink, Settlement, Target};
use super::write::Field::{self, Binary, Null, Symbol, Uint};
use crate::factory::Factory;
use crate::faults;

/// The largest frame that the client takes or sends.
const MAX_FRAME_SIZE: u32 = 1 << 20;
/// The smallest limit on frames that a broker may have.
const MIN_FRAME_SIZE: u32 = 512;
/// Credit limits what comes in, so the session's windows are as wide as they go.
const WINDOW: u32 = i32::MAX as u32;
/// The broker is asked to be heard this often, and is given up after twice that.
const IDLE_TIMEOUT: Duration = Duration::from_secs(30);

/// The answer to something that the client has asked.
pub(super) type Answer<T> = oneshot::Sender<Result<T, Fault>>;

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    SaslHeader,
    Sasl,
    AmqpHeader,
    Opening,
    Open,
    Closing,
}

pub(super) struct Session {
    stage: Stage,
    opened: Option<Answer<()>>,
    /// Why the connection has ended, if it has.
    pub failure: Option<Fault>,
    /// SASL's `PLAIN` response.
    login: Option<Vec<u8>>,
    host: EcoString,
    container: EcoString,
    pub has_client_id: bool,
    pub prefixes: Prefixes,
    pub max_message_size: Limit,
    pub max_frame_size: usize,
    heartbeat_period: Duration,
    output: Vec<u8>,
    /// Consecutive deliveries that will be accepted with one frame.
    pub accepted: Option<(u32, u32)>,

    pub next_incoming_id: u32,
    pub next_outgoing_id: u32,
    /// How many more transfer frames the broker takes, and those that wait for it to take more.
    pub outgoing_window: u32,
    pub beyond_window: VecDeque<Vec<u8>>,
    pub next_delivery_id: u32,
    pub unsettled: BTreeMap<u32, (u32, Settlement)>,

    /// Links by the client's handle.
    pub senders: HashMap<u32, SenderLink>,
    pub receivers: HashMap<u32, ReceiverLink>,
    pub sender_handles: HashMap<Target, u32>,
    /// The client's handle of each link that the broker has not answered yet, by name.
    pub attaching: HashMap<EcoString, u32>,
    /// The client's handle for each of the broker's.
    own_handles: HashMap<u32, u32>,
    link_count: u64,
}

impl Session {
    /// A session that answers `opened` once it can be used. `container` is the client's id.
    pub(super) fn new(
        factory: &Factory,
        host: EcoString,
        container: EcoString,
        max_message_size: Limit,
        opened: Answer<()>,
    ) -> Session {
        let password = factory.password.as_ref().map_or("", |password| password.expose());
        Session {
            stage: Stage::SaslHeader,
            opened: Some(opened),
            failure: None,
            login: factory.user.as_ref().map(|user| format!("\0{user}\0{password}").into_bytes()),
            host,
            container,
            has_client_id: factory.client_id.is_some(),
            prefixes: Prefixes {
                queue: factory.queue_prefix.clone(),
                topic: factory.topic_prefix.clone(),
            },
            max_message_size,
            max_frame_size: MIN_FRAME_SIZE as usize,
            heartbeat_period: IDLE_TIMEOUT,
            output: SASL_HEADER.to_vec(),
            accepted: None,
            next_incoming_id: 0,
            next_outgoing_id: 0,
            outgoing_window: 0,
            beyond_window: VecDeque::new(),
            next_delivery_id: 0,
            unsettled: BTreeMap::new(),
            senders: HashMap::default(),
            receivers: HashMap::default(),
            sender_handles: HashMap::default(),
            attaching: HashMap::default(),
            own_handles: HashMap::default(),
            link_count: 0,
        }
    }

    /// Fails if the connection has ended.
    pub(super) fn check(&self) -> Result<(), Fault> {
        self.failure.clone().map_or(Ok(()), Err)
    }

    /// The lowest free handle, and a name that no link has had. A subscription brings its own name.
    pub(super) fn new_link(&mut self, name: Option<EcoString>) -> (EcoString, u32) {
        let is_free = |it: &u32| !self.senders.contains_key(it) && !self.receivers.contains_key(it);
        let handle = (0..).find(is_free).expect("there are fewer links than numbers");
        self.link_count += 1;
        let name =
            name.unwrap_or_else(|| ecow::eco_format!("{}-{}", self.container, self.link_count));
        self.attaching.insert(name.clone(), handle);
        (name, handle)
    }

    /// Tells the broker where the session stands, and where a link does.
    pub(super) fn send_flow(&mut self, handle: u32, delivery_count: u32, credit: u32) {
        let (incoming, outgoing) = (self.next_incoming_id, self.next_outgoing_id);
        let fields = [incoming, WINDOW, outgoing, WINDOW, handle, delivery_count, credit];
        frames::write(self.output(), frames::FLOW, &fields.map(Uint), &[]);
    }

    /// With `closes`, the broker also forgets a durable subscription.
    pub(super) fn send_detach(&mut self, handle: u32, closes: bool) {
        frames::write(self.output(), frames::DETACH, &[Uint(handle), Field::Bool(closes)], &[]);
    }

    fn on_header(&mut self, header: &[u8]) -> Result<(), Fault> {
        self.stage = match self.stage {
            Stage::SaslHeader if header == SASL_HEADER => Stage::Sasl,
            Stage::AmqpHeader if header == AMQP_HEADER => Stage::Opening,
            _ => return Err(faults::not_amqp()),
        };
        Ok(())
    }

    fn on_frame(&mut self, frame: &Bytes) -> Result<(), Fault> {
        let body = frame.get((4 * usize::from(frame[4])).max(HEADER_SIZE)..).ok_or(Malformed)?;
        if body.is_empty() {
            return Ok(());
        }
        let mut reader = Reader(body);
        let list = reader.read()?;
        match list.descriptor().ok_or(Malformed)? {
            frames::TRANSFER => self.on_transfer(list, frame.slice_ref(reader.0))?,
            frames::DISPOSITION => self.on_disposition(list)?,
            frames::FLOW => self.on_flow(list)?,
            frames::ATTACH => self.on_attach(list)?,
            frames::DETACH => self.on_detach(list)?,
            frames::SASL_MECHANISMS => self.log_in(body),
            frames::SASL_OUTCOME => self.on_login(list)?,
            frames::OPEN => self.on_open(list)?,
            frames::BEGIN => self.on_begin(list)?,
            frames::END | frames::CLOSE => {
                let [error] = list.fields()?;
                return Err(fault_of(error, "closed the connection")?);
            }
            _ => return Err(Malformed.into()),
        }
        Ok(())
    }

    /// With no user, it is known by its certificate if the broker offers that, or else by nothing.
    fn log_in(&mut self, mechanisms: &[u8]) {
        let offers = |name: &str| mechanisms.windows(name.len()).any(|it| it == name.as_bytes());
        let (mechanism, response) = match self.login.take() {
            Some(login) if offers("PLAIN") || !offers("ANONYMOUS") => ("PLAIN", login),
            _ if offers("EXTERNAL") => ("EXTERNAL", Vec::new()),
            _ => ("ANONYMOUS", Vec::new()),
        };
        frames::write(
            self.output(),
            frames::SASL_INIT,
            &[Symbol(mechanism), Binary(&response)],
            &[],
        );
    }

    fn on_login(&mut self, outcome: Item) -> Result<(), Fault> {
        let [code] = outcome.fields()?;
        if code.unsigned() != Some(0) {
            return Err(faults::security("The broker refused the user and password"));
        }
        self.stage = Stage::AmqpHeader;
        self.output.extend(AMQP_HEADER);
        let idle_timeout = Uint(IDLE_TIMEOUT.as_millis() as u32);
        let (container, host) = (Field::Str(&self.container), Field::Str(&self.host));
        let open = [container, host, Uint(MAX_FRAME_SIZE), Null, idle_timeout];
        frames::write(&mut self.output, frames::OPEN, &open, &[]);
        let begin = [Null, Uint(0), Uint(WINDOW), Uint(WINDOW)];
        frames::write(&mut self.output, frames::BEGIN, &begin, &[]);
        Ok(())
    }

    fn on_open(&mut self, open: Item) -> Result<(), Malformed> {
        let [_, _, max_frame_size, _, idle_timeout, _, _, _, _, properties] = open.fields()?;
        let size = max_frame_size.uint().unwrap_or(MAX_FRAME_SIZE);
        self.max_frame_size = size.clamp(MIN_FRAME_SIZE, MAX_FRAME_SIZE) as usize;
        if let Some(millis @ 1..) = idle_timeout.unsigned() {
            self.heartbeat_period = Duration::from_millis(millis.div_ceil(2)).min(IDLE_TIMEOUT);
        }
        // ActiveMQ Classic tells a topic from a queue only by these.
        properties.each_entry(|name, value| match (name, value.text()) {
            ("queue-prefix", Some(prefix)) => self.prefixes.queue = prefix.into(),
            ("topic-prefix", Some(prefix)) => self.prefixes.topic = prefix.into(),
            _ => {}
        })
    }

    fn on_begin(&mut self, begin: Item) -> Result<(), Malformed> {
        let [_, next_outgoing_id, incoming_window] = begin.fields()?;
        self.next_incoming_id = next_outgoing_id.uint().ok_or(Malformed)?;
        self.outgoing_window = incoming_window.uint().ok_or(Malformed)?;
        self.stage = Stage::Open;
        if let Some(opened) = self.opened.take() {
            opened.send(Ok(())).ok();
        }
        Ok(())
    }

    pub(super) fn own_handle(&self, handle: Item) -> Result<u32, Malformed> {
        handle.uint().and_then(|handle| self.own_handles.get(&handle).copied()).ok_or(Malformed)
    }

    fn on_attach(&mut self, attach: Item) -> Result<(), Malformed> {
        let [name, handle, _, _, _, source, _, _, _, first_count] = attach.fields()?;
        let own = name.text().and_then(|name| self.attaching.remove(name)).ok_or(Malformed)?;
        self.own_handles.insert(handle.uint().ok_or(Malformed)?, own);
        match self.receivers.get_mut(&own) {
            Some(link) => link.on_attach(source, first_count.uint().unwrap_or(0)),
            None => Ok(()),
        }
    }

    fn on_detach(&mut self, detach: Item) -> Result<(), Malformed> {
        let [handle, is_closed, error] = detach.fields()?;
        let own = self.own_handle(handle)?;
        self.own_handles.retain(|_, other| *other != own);
        let cause = fault_of(error, "refused the destination")?;
        if self.end_sender(own, &cause) || self.end_receiver(own, &cause) {
            self.send_detach(own, is_closed.is_true());
        }
        Ok(())
    }

    fn on_flow(&mut self, flow: Item) -> Result<(), Malformed> {
        let [next_id, window, _, _, handle, count, credit, _, drains, echoes] = flow.fields()?;
        let under_way = self.next_outgoing_id.wrapping_sub(next_id.uint().unwrap_or(0));
        self.outgoing_window = window.uint().ok_or(Malformed)?.saturating_sub(under_way);
        self.fill_window();
        if !handle.is_null() {
            let handle = self.own_handle(handle)?;
            self.on_credit(handle, count.uint().unwrap_or(0), credit.uint().unwrap_or(0));
            if drains.is_true() || echoes.is_true() {
                self.report_credit(handle, drains.is_true());
            }
        }
        Ok(())
    }
}

impl Protocol for Session {
    fn receive(&mut self, input: &mut BytesMut) -> Result<(), Fault> {
        while let Some(header) = input.first_chunk::<HEADER_SIZE>() {
            if matches!(self.stage, Stage::SaslHeader | Stage::AmqpHeader) {
                self.on_header(header)?;
                input.advance(HEADER_SIZE);
                continue;
            }
            let size = (&header[..]).get_u32() as usize;
            if !(HEADER_SIZE..=MAX_FRAME_SIZE as usize).contains(&size) {
                return Err(Malformed.into());
            }
            if input.len() < size {
                break;
            }
            self.on_frame(&input.split_to(size).freeze())?;
        }
        Ok(())
    }

    fn has_output(&self) -> bool {
        !self.output.is_empty() || self.accepted.is_some()
    }

    fn output(&mut self) -> &mut Vec<u8> {
        if let Some(range) = self.accepted.take() {
            let accepted = frames::state(crate::connection::Outcome::Accepted);
            frames::write_disposition(&mut self.output, range, accepted);
        }
        &mut self.output
    }

    fn heartbeat(&self) -> Option<Heartbeat> {
        let heartbeat = Heartbeat { period: self.heartbeat_period, max_silence: 2 * IDLE_TIMEOUT };
        (self.stage == Stage::Open).then_some(heartbeat)
    }

    fn send_heartbeat(&mut self) {
        frames::write_heartbeat(self.output());
    }

    fn send_goodbye(&mut self) {
        if self.stage == Stage::Open {
            self.stage = Stage::Closing;
            frames::write(self.output(), frames::CLOSE, &[], &[]);
        }
    }

    fn end(&mut self, cause: Fault) {
        // A port with no AMQP either answers in its own protocol or hangs up.
        let is_foreign =
            self.stage == Stage::SaslHeader && cause.class().name().starts_with("java.");
        let cause =
            if is_foreign { faults::not_amqp().caused_by(cause) } else { faults::lost(cause) };
        if let Some(opened) = self.opened.take() {
            opened.send(Err(cause.clone())).ok();
        }
        for handle in Vec::from_iter(self.senders.keys().chain(self.receivers.keys()).copied()) {
            self.end_sender(handle, &cause);
            self.end_receiver(handle, &cause);
        }
        self.failure = Some(cause);
    }
}
