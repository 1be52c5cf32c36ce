//! `arriero run` on projects that were written for Maven, Spring Boot or Quarkus.

use super::{TICKS, greetings, run};

/// The greetings of one message, in a project of these files.
fn greeted(files: &[(&str, &str)], flags: &str) -> Vec<String> {
    let (status, log, errors) = run(files, format!("run --max-messages=1 {flags}").trim_end());
    assert_eq!(status, 0, "{errors}");
    greetings(&log).into_iter().map(String::from).collect()
}

#[test]
fn a_maven_project_has_its_routes_under_its_resources() {
    let routes = TICKS.replace("{{name}}", "{{name}} {{title}}");
    let mut files = vec![
        ("pom.xml", "<project><camel.version/><groupId>io.quarkus</groupId></project>"),
        ("src/main/resources/camel/ticks.yaml", &*routes),
        ("src/main/resources/other/broken.camel.yaml", "- form:"),
        ("src/main/resources/application.properties", "name=${NO_SUCH_NAME:Ana}\ntitle=Sra"),
        ("src/main/java/Order.java", "class Order {}"),
        ("application.properties", "title=Dra"),
    ];
    assert_eq!(greeted(&files, ""), ["¡Hola, Ana Dra!"]);

    files.push(("src/main/java/a/More.java", "class More extends RouteBuilder {}"));
    let (status, _, errors) = run(&files, "run --max-messages=1");
    assert!(status == 1 && errors.contains("More.java"), "{errors}");
}

#[test]
fn application_yaml_gives_properties_for_each_profile() {
    let routes = TICKS.replace("{{name}}", "{{shop.owner}} {{shop.days}} {{shop.note}}");
    let yaml = r#"
first: Ana
shop:
  owner: ${NO_SUCH_NAME:${first}}
  days: [mon, tue]
  note: ${routeGroup}
"%test":
  shop.owner: Tere
---
spring.config.activate.on-profile: prod
shop: {owner: Paz}
"#;
    let files = [("a.camel.yaml", &*routes), ("application.yaml", yaml)];
    for (flags, owner) in [
        ("", "Ana"),
        ("--profile=test", "Tere"),
        ("--profile=prod", "Paz"),
        ("a.camel.yaml application.yaml", "Ana"),
    ] {
        assert_eq!(greeted(&files, flags), [format!("¡Hola, {owner} mon,tue !")], "{flags}");
    }
    let both = [files[0], files[1], ("application.properties", "shop.owner=Beto")];
    assert_eq!(greeted(&both, ""), ["¡Hola, Beto mon,tue !"]);
}

#[test]
fn an_application_yaml_that_does_not_parse_is_a_warning() {
    let files = [("a.camel.yaml", TICKS), ("application.yml", "version: @version@")];
    let (status, _, errors) = run(&files, "run --max-messages=1 --prop=name=Ana");
    assert!(status == 0 && errors.contains("these properties were not read"), "{errors}");
}

#[test]
fn patterns_choose_the_route_files() {
    let [ana, paz] = ["Ana", "Paz"].map(|name| TICKS.replace("{{name}}", name));
    let with = |properties| {
        [
            ("a.camel.yaml", &*ana),
            ("flows/deep/b.yaml", &*paz),
            ("flows/old.yaml", "- form:"),
            ("application.properties", properties),
        ]
    };
    let deep = "camel.main.routes-include-pattern=classpath:flows/**/*.yaml\ncamel.main.routesExcludePattern=old*";
    assert_eq!(greeted(&with(deep), ""), ["¡Hola, Paz!"]);
    assert_eq!(greeted(&with(deep), "a.camel.yaml"), ["¡Hola, Ana!"]);
    assert_eq!(
        greeted(&with(deep), "--prop=camel.main.routesIncludePattern=file:*.yaml"),
        ["¡Hola, Ana!"]
    );

    let (status, log, errors) =
        run(&with("camel.main.routesIncludePattern=gone/*"), "run --max-messages=1");
    assert_eq!((status, greetings(&log)), (0, vec!["¡Hola, Ana!"]));
    assert!(errors.contains("no file matches this"), "{errors}");
    let (status, _, errors) =
        run(&with("camel.main.routesIncludePattern=github:a:b:c.yaml"), "run");
    assert!(status == 1 && errors.contains("reading routes from `github:`"), "{errors}");
}

#[test]
fn each_logger_has_the_level_of_its_longest_name() {
    let routes = "- from:
    uri: timer:t?delay=0
    steps:
      - log: { message: '¡Hola, debug!', logName: shop.orders.new, loggingLevel: DEBUG }
      - log: { message: '¡Hola, quiet!', logName: shop.stock }
      - log: { message: '¡Hola, shopping!', logName: shopping }
      - log: { message: '¡Hola, other!', logName: other, loggingLevel: DEBUG }
";
    let levels = "logging.level.shop=error\nlogging.level.shop.orders=DEBUG";
    let files = [("a.camel.yaml", routes), ("application.properties", levels)];
    assert_eq!(greeted(&files, ""), ["¡Hola, debug!", "¡Hola, shopping!"]);
    assert_eq!(greeted(&files, "--prop=logging.level.root=WARN"), ["¡Hola, debug!"]);
    let flag_wins = "--prop=logging.level.root=WARN --logging-level=debug";
    assert_eq!(greeted(&files, flag_wins), ["¡Hola, debug!", "¡Hola, shopping!", "¡Hola, other!"]);
}

#[test]
fn settings_that_change_nothing_get_one_warning_for_each_group() {
    let routes = "- from: { uri: 'timer:t?delay=0', steps: [to: 'sql:SELECT 7?outputType=SelectOne&dataSource=#springDataSource', log: '¡Hola, ${body}!'] }
- beans:
    - { name: a, type: org.postgresql.ds.PGSimpleDataSource, properties: { url: 'jdbc:postgresql://127.0.0.1:1/a?tcpKeepAlive=true&targetServerType=primary' } }
    - { name: b, type: org.mariadb.jdbc.MariaDbDataSource, properties: { url: 'jdbc:mariadb://127.0.0.1:1/a?serverTimezone=UTC&rewriteBatchedStatements=true' } }";
    let yaml = "camel.karavan: {projectId: a, name: b}
camel.routecontroller: {enabled: true, backOffDelay: 5}
camel.rest.validation-levels:
  \"[validation.request.security.missing]\": IGNORE
spring.datasource:
  url: jdbc:sqlite:a.db
  hikari: {minimum-idle: 2, poolName: orders, auto-commit: true}";
    let files = [("a.camel.yaml", routes), ("application.yaml", yaml)];
    let (_, log, errors) = run(&files, "run --max-messages=1");
    assert_eq!(greetings(&log), ["¡Hola, 7!"], "{errors}");
    assert_eq!(errors.matches("warning[unused-option]").count(), 6, "{errors}");

    let (status, _, errors) = run(&files, "run --prop=spring.datasource.hikari.readOnly=true");
    assert!(status == 1 && errors.contains("a pool's `readOnly`"), "{errors}");
}

#[test]
fn a_file_that_was_not_read_is_never_clean() {
    let files =
        [("camel/a.xml", "<routeContext><route><from uri='timer:t'/></route></routeContext>")];
    let (status, _, summary) = run(&files, "lint");
    assert_eq!(
        (status, summary.trim()),
        (0, "0 errors and 1 warning in 0 route files; 1 file not read")
    );
    assert_eq!(run(&files, "lint --runnable").0, 1);

    let files = [("a.camel.yaml", TICKS), ("b.yaml", "from:\n  uri: direct:a\n  steps: [log: a]")];
    let (status, _, errors) = run(&files, "run --max-messages=1 --prop=name=Ana");
    assert!(status == 0 && errors.contains("warning[unread-file]"), "{errors}");
}

#[test]
fn a_template_of_helms_is_no_route_file() {
    let template =
        "{{- $name := .Values.name -}}\napiVersion: camel.apache.org/v1\nkind: Integration";
    let files = [("templates/a.yaml", template), ("Chart.yaml", "name: shop")];
    assert_eq!(run(&files, "lint --deny warnings").0, 0);
    assert_eq!(run(&files[..1], "lint").0, 1);
}

#[test]
fn a_refusal_names_the_nearest_thing_that_works() {
    let routes = "- from:
    uri: scheduler:t
    steps:
      - to: salesforce:query
      - to: kamelet:smtp-source
      - setBody: { xquery: /a }
      - log: '{{aws:token}}'";
    let (_, _, errors) = run(&[("a.camel.yaml", routes)], "run");
    for help in [
        "component is `cron`",
        "`--stub=salesforce`",
        "put `smtp-source.kamelet.yaml`",
        "use `xpath`",
        "{{env:NAME}}",
    ] {
        assert!(errors.contains(help), "{help}: {errors}");
    }
}
