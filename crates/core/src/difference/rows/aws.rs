//! Camel's faults in S3 and SQS.

differences! {
    AWS_INPUT_HEADER = "aws-input-header" {
        camel: "A consumer deletes what `CamelAwsS3Key` or `CamelAwsSqsReceiptHandle` names when \
            the route ends. A route that changes the key deletes another object, and reads its own \
            for ever",
        arriero: "It deletes the object or the message that it read",
        instead: "Keep the header in a variable, and set it back as the route's last step",
    }
    S3_KEY = "s3-key" {
        camel: "A key may have `.` or `..` between its slashes, which some servers and proxies \
            resolve, even into another bucket",
        arriero: "Such a key is refused, and a consumer leaves such an object with a warning",
        instead: "Use keys without them",
    }
    S3_LENGTH = "s3-length" {
        camel: "An upload takes its length from `CamelAwsS3ContentLength`, which a consumer sets, so \
            a body that has grown since is cut short",
        arriero: "The whole body is stored",
        instead: "Remove that header before the upload",
    }
    S3_LISTING = "s3-listing" {
        camel: "`listObjects` gives the first 1,000 objects, with no sign that there are more",
        arriero: "It gives all of them",
        instead: "List with a `prefix` that fewer objects have",
    }
    S3_REPLACED = "s3-replaced" {
        camel: "An object that is replaced while its route runs is deleted, though nobody has read \
            the new one",
        arriero: "Only the version that was read is deleted, so the new one stays and is read",
        instead: "Give each upload a key of its own",
    }
    SQS_HEADERS = "sqs-headers" {
        camel: "An HTTP caller's credentials and parameters become attributes of the message, and \
            an attribute named `Camel…` becomes a header that steers later steps",
        arriero: "Headers cross as they do to and from a Kafka record, so those do not",
        instead: "Remove such headers with `removeHeaders`, and set those that should cross",
    }
    SQS_VISIBILITY = "sqs-visibility" {
        camel: "Unless `extendMessageVisibility` is `true`, a message whose route outlasts the \
            visibility timeout is handed out again while it still runs",
        arriero: "It stays hidden until its route has ended, unless `extendMessageVisibility` is \
            written as `false`",
        instead: "Write `extendMessageVisibility=true` and a `visibilityTimeout`",
    }
}
