//! `logMask`: hides the values whose names say that they are secret.

use std::sync::LazyLock;

use arriero_core::difference;
use arriero_core::exchange::Exchange;
use arriero_core::value::Fault;
use arriero_lang::regex::Regex;
use arriero_syntax::limits::Limits;
use ecow::EcoString;

/// The names in Camel's catalog of sensitive keys.
const SECRETS: &str = "accesskey accesstoken accesstokensecret accountkey accountsid acltoken api-key api_key \
    api_secret apikey apipassword apiuser apiusername authenticationtoken authkey authorization \
    authorizationtoken authtoken azureclientid azureclientsecret basicauthpassword bearertoken \
    blobaccesskey blobstoragesharedkeycredential callbacksecret certresourcepassword clientid \
    clientsecret clientsecretcredential connectionstring consumerkey consumersecret emailaddress \
    functionkey hostkey httpproxypassword kerberosauthticket keypassword keystorepassword \
    knownhosts knownhostsfile knownhostsuri oauthclientid oauthclientsecret oauthtoken \
    oauthtokenurl p12filename passphrase password personalaccesstoken privatekey privatekeyfile \
    privatekeyname privatekeypassword proxyauthpassword proxyauthusername proxypassword proxyuser \
    proxyusername publickeyid publishkey queueownerawsaccountid realm refreshtoken sascredential \
    sasljaasconfig saslpassword sassignature sastoken secret secretkey securerandom \
    serviceinstanceid sessiontoken sharedaccesskey sourceblobaccesskey sslkeypassword \
    sslkeystorepassword sslpassword ssltruststorepassword storageaccountconnectionstring \
    subscribekey subscriptionid systemid token tokencredential truststorepassword user \
    userauthenticationcredentials username userpassword verificationcode webhookverifytoken \
    zookeeperpassword";

/// What is hidden in one notation, and what is written in its place.
struct Mask(Regex, &'static str);

struct Masks {
    xml: Mask,
    json: Mask,
    key_and_value: Mask,
    password_in_url: Mask,
}

static MASKS: LazyLock<Masks> = LazyLock::new(|| {
    let mask = |pattern: &str, replacement| {
        let pattern = format!("(?i){}", pattern.replace("NAME", &SECRETS.replace(' ', "|")));
        Mask(Regex::new(&pattern, &Limits::DEFAULT).expect("a valid pattern"), replacement)
    };
    Masks {
        xml: mask(r"(<\w*(?:NAME)\w*(?:\s[^<>]*)?>\s*)[^<\s](?:[^<]*[^<\s])?(\s*</)", "$1xxxxx$2"),
        json: mask(r#"("(?:NAME)"\s*:\s*")(?:[^"\\]|\\.)*""#, "$1xxxxx\""),
        key_and_value: mask(r#"((?:NAME)\w*\s*=['"]?)[^'",]+"#, "$1xxxxx"),
        password_in_url: mask(r"(://[^/\s:@]*:)[^/\s@]+@", "$1xxxxx@"),
    }
});

/// The line with its secrets hidden.
pub(crate) fn masked(line: &str, exchange: &Exchange) -> Result<EcoString, Fault> {
    let growth = exchange.context.config.limits.reply_size;
    let apply = |line: &str, Mask(regex, replacement): &Mask| {
        regex.replace(line, replacement, true, growth)
    };
    let Masks { xml, json, key_and_value, password_in_url } = &*MASKS;
    let mut text = EcoString::from(line);
    for (mask, start) in [(xml, '<'), (json, '{')] {
        let hidden = apply(&text, mask)?;
        difference::LOG_MASK.announce_if(|| hidden != text && !line.starts_with(start));
        text = hidden;
    }
    apply(&apply(&text, key_and_value)?, password_in_url)
}
