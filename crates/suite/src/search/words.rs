//! Points and faults, in words.

use arriero_runtime::operation_hook::ServerOperation;

use super::{FaultPoint, Operation};
use crate::suite::FaultKind;
use crate::{Language, translated};

impl FaultPoint {
    /// Such as `INSERT` or `call to POST http://bank/pay`. Every Spanish name is feminine.
    pub(crate) fn name(&self, language: Language) -> String {
        use ServerOperation::*;
        let it = &self.subject;
        match self.operation {
            Operation::Send => translated!(language, "request `{it}`", "petición `{it}`"),
            Operation::HttpCall | Operation::StubCall => {
                translated!(language, "call to {it}", "llamada a {it}")
            }
            Operation::HandOff => translated!(language, "hand-off to {it}", "entrega a {it}"),
            Operation::BackgroundWork => {
                translated!(language, "background work", "tarea en segundo plano")
            }
            Operation::ReplyToSuite | Operation::ReplyToService if it.is_empty() => {
                translated!(language, "reply", "respuesta")
            }
            Operation::ReplyToSuite | Operation::ReplyToService => {
                translated!(language, "{it} reply", "respuesta {it}")
            }
            Operation::End => translated!(language, "end of the case", "conclusión del caso"),
            Operation::Server(operation) => match operation {
                Statement { .. } => translated!(language, "{it}", "sentencia {it}"),
                CommitTransaction => translated!(language, "COMMIT", "sentencia COMMIT"),
                WriteFile | WriteLocalFile if let Some(folder) = it.strip_suffix("/.*") => {
                    translated!(
                        language,
                        "write of a draft in {folder}",
                        "escritura de un borrador en {folder}"
                    )
                }
                WriteFile | WriteLocalFile => {
                    translated!(language, "write of {it}", "escritura de {it}")
                }
                RenameFile | RenameLocalFile => {
                    translated!(language, "rename to {it}", "operación de renombrar a {it}")
                }
                RemoveFile | RemoveLocalFile => {
                    translated!(language, "deletion of {it}", "eliminación de {it}")
                }
                SendRecord | SendMessage => {
                    translated!(language, "send to {it}", "publicación en {it}")
                }
                ReceiveRecord | ReceiveMessage => {
                    translated!(language, "delivery of {it}", "recepción de {it}")
                }
                AcknowledgeMessage => {
                    translated!(language, "acknowledgement of {it}", "confirmación de {it}")
                }
                CommitOffsets => translated!(language, "commit of {it}", "confirmación de {it}"),
            },
        }
    }

    /// Such as `the INSERT at orders.camel.yaml:31`, without a file that `earlier` has just named.
    fn phrase(&self, earlier: Option<&FaultPoint>, language: Language) -> String {
        let (name, place) = (self.name(language), &self.moment.place);
        let file = |point: &FaultPoint| Some(point.moment.place.rsplit_once(':')?.0.to_owned());
        match place.rsplit_once(':') {
            None => translated!(language, "the {name}", "la {name}"),
            Some((_, line)) if earlier.is_some_and(|earlier| file(earlier) == file(self)) => {
                translated!(language, "the {name} at line {line}", "la {name} en la línea {line}")
            }
            Some(_) => translated!(language, "the {name} at {place}", "la {name} en {place}"),
        }
    }

    /// A crash of `host` here, where `previous` is what that service did last.
    pub(crate) fn tell_crash(
        &self,
        host: &str,
        previous: Option<&FaultPoint>,
        language: Language,
    ) -> String {
        let crash = match host {
            "localhost" => translated!(language, "crash", "caída"),
            _ => translated!(language, "crash of {host}", "caída de {host}"),
        };
        let next = self.phrase(previous, language);
        match previous.map(|previous| previous.phrase(None, language)) {
            None => translated!(language, "{crash} before {next}", "{crash} antes de {next}"),
            Some(last) => translated!(
                language,
                "{crash} after {last} and before {next}",
                "{crash} después de {last} y antes de {next}"
            ),
        }
    }

    /// A fault here, other than a crash.
    pub(crate) fn tell(&self, kind: FaultKind, language: Language) -> String {
        let it = self.phrase(None, language);
        match (kind, self.operation) {
            (FaultKind::Refused, Operation::HttpCall | Operation::StubCall) => {
                translated!(language, "{it} is refused", "{it} no logra conectar")
            }
            (FaultKind::Crash | FaultKind::Refused | FaultKind::FailedStatement, _) => {
                translated!(language, "{it} fails", "{it} falla")
            }
            (FaultKind::Timeout, _) => translated!(
                language,
                "{it} times out, and its work is not done",
                "{it} agota su tiempo, y el trabajo no se hace"
            ),
            (FaultKind::LateReply, _) => translated!(
                language,
                "{it} times out, though its work is done",
                "{it} agota su tiempo, aunque el trabajo sí se hace"
            ),
            (FaultKind::Unavailable, _) => {
                translated!(language, "{it} gets a 503", "{it} recibe un 503")
            }
            (FaultKind::LostReply, Operation::ReplyToSuite) => {
                translated!(language, "{it} is lost", "{it} se pierde")
            }
            (FaultKind::LostReply, _) => translated!(
                language,
                "{it} takes effect, and its reply is lost",
                "{it} surte efecto, y su respuesta se pierde"
            ),
            (FaultKind::Duplicate, _) => {
                translated!(language, "{it} happens twice", "{it} ocurre dos veces")
            }
            (FaultKind::Reorder, _) => translated!(
                language,
                "{it} is held up, and other work overtakes it",
                "{it} se demora, y otro trabajo se le adelanta"
            ),
        }
    }
}
