//! The names of Camel 3 that Camel 4 spells otherwise.

use super::Scope;
use crate::source::letters;

const RENAMED: [(&str, &str); 18] = [
    ("strategyRef", "aggregationStrategy"),
    ("strategyMethodName", "aggregationStrategyMethodName"),
    ("strategyMethodAllowNull", "aggregationStrategyMethodAllowNull"),
    ("aggregationStrategyRef", "aggregationStrategy"),
    ("aggregationRepositoryRef", "aggregationRepository"),
    ("messageIdRepositoryRef", "idempotentRepository"),
    ("executorServiceRef", "executorService"),
    ("onPrepareRef", "onPrepare"),
    ("comparatorRef", "comparator"),
    ("unmarshalTypeName", "unmarshalType"),
    ("collectionTypeName", "collectionType"),
    ("roundRobin", "roundRobinLoadBalancer"),
    ("failover", "failoverLoadBalancer"),
    ("random", "randomLoadBalancer"),
    ("sticky", "stickyLoadBalancer"),
    ("topic", "topicLoadBalancer"),
    ("weighted", "weightedLoadBalancer"),
    ("formatName", "format"),
];

/// The name that `old` has now, if the scope has one.
pub fn renamed(scope: Scope, old: &str) -> Option<&'static str> {
    let (_, new) = RENAMED.iter().find(|(name, _)| letters(name) == letters(old))?;
    matches!(scope, Scope::Element(_)).then_some(super::find(scope, new)?.name)
}
