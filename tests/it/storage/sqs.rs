use crate::faults::app::{App, home};
use crate::process::eventually;
use crate::servers::{Kind, Server};

#[test]
#[ignore = "needs Java and Maven"]
fn a_message_in_an_open_group_stays_hidden_and_is_not_deleted() {
    let server = Server::shared(Kind::Elasticmq);
    let queue = server.queue();
    let home = home(&format!(
        "
- from:
    uri: aws2-sqs:{queue}?{}&visibilityTimeout=2&initialDelay=0&delay=50
    steps:
      - log: read ${{body}}
      - aggregate:
          correlationExpression: {{constant: all}}
          aggregationStrategy: '#class:org.apache.camel.processor.aggregate.GroupedBodyAggregationStrategy'
          completionSize: 2
          steps: [log: 'group ${{body}}']
- from:
    uri: timer:later?delay=5000&repeatCount=1
    steps: [log: later]
",
        server.aws_options()
    ));
    server.fill_queue(&queue, ["a".to_owned()].into_iter());
    let mut app = App::start(&home);
    app.process.wait_for("later");
    assert_eq!((app.logged("read "), server.queued(&queue)), (vec!["a"], 1));
    server.fill_queue(&queue, ["b".to_owned()].into_iter());
    app.process.wait_for("group ");
    assert_eq!(app.logged("read "), ["a", "b"]);
    eventually(|| server.queued(&queue) == 0);
}

#[test]
#[ignore = "needs Java and Maven"]
fn a_stop_gives_back_what_has_not_had_its_turn() {
    let server = Server::shared(Kind::Elasticmq);
    let queue = server.queue();
    let options = "visibilityTimeout=3600&maxMessagesPerPoll=10&waitTimeSeconds=20&initialDelay=0";
    let home = home(&format!(
        "- from: {{uri: 'aws2-sqs:{queue}?{}&{options}', steps: [log: 'read ${{body}}', delay: {{constant: 200, asyncDelayed: false}}]}}",
        server.aws_options()
    ));
    server.fill_queue(&queue, (0..10).map(|number| number.to_string()));
    let mut app = App::start(&home);
    app.process.wait_for("read 0");
    assert_eq!(app.end("TERM"), Some(0));
    app.start_again();
    eventually(|| server.queued(&queue) == 0);
    assert_eq!(app.end("TERM"), Some(0));
    let mut read = app.logged("read ");
    read.sort_unstable();
    assert_eq!(read.concat(), "0123456789");
}
