//! A registered function as the engine calls it.

use super::{BoxError, Exception, Message};
use crate::endpoint::{BoxFuture, Producer};
use crate::exchange::Exchange;
use crate::fault;
use crate::value::Fault;

/// One that never waits. It is no `Processor`, since it may change the message and then fail.
pub struct Plain<F>(pub F);

pub struct Waiting<F>(pub F);

impl<F> Producer for Plain<F>
where
    F: Fn(&mut Message) -> Result<(), BoxError> + Send + Sync,
{
    fn send<'a>(&'a self, exchange: &'a mut Exchange) -> BoxFuture<'a, Result<(), Fault>> {
        let mut message = Message::default();
        message.swap(exchange);
        let outcome = self.0(&mut message);
        message.swap(exchange);
        Box::pin(std::future::ready(outcome.map_err(thrown)))
    }
}

impl<F, R> Producer for Waiting<F>
where
    F: Fn(Message) -> R + Send + Sync,
    R: Future<Output = Result<Message, BoxError>> + Send + 'static,
{
    fn send<'a>(&'a self, exchange: &'a mut Exchange) -> BoxFuture<'a, Result<(), Fault>> {
        Box::pin(async move {
            // It gets a copy, so that the error handler still has the message if it fails.
            self.0(Message::copy_of(exchange)).await.map_err(thrown)?.swap(exchange);
            Ok(())
        })
    }
}

fn thrown(error: BoxError) -> Fault {
    match error.downcast::<Exception>() {
        Ok(exception) => exception.0,
        Err(error) => fault!("java.lang.RuntimeException", "{error}"),
    }
}
