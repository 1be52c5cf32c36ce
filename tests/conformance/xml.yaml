# Routes in XML. Beside `steps`, `routes` is more of the same `<camel>` element; alone, it is the whole file.

- name: a file
  message: &order { body: order, headers: { n: 7, kind: book } }
  cases:
    - { name: routes, routes: '<routes xmlns="http://camel.apache.org/schema/xml-io"><route><from uri="direct:in"/><log message="${routeId}"/></route></routes>' }
    - { name: one route, routes: '<route id="r"><from uri="direct:in"/><log message="${routeId}"/></route>' }
    - { name: the namespace of Spring, routes: '<routes xmlns="http://camel.apache.org/schema/spring"><route><from uri="direct:in"/><log message="a"/></route></routes>' }
    - { name: a prefix, routes: '<c:routes xmlns:c="http://camel.apache.org/schema/xml-io"><c:route><c:from uri="direct:in"/><c:log message="a"/></c:route></c:routes>' }
    - { name: a schema location, routes: '<routes xmlns="http://camel.apache.org/schema/xml-io" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:schemaLocation="a b"><route><from uri="direct:in"/><log message="a"/></route></routes>' }
    - { name: a declaration and comments, routes: "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\r\n<!-- <log/> -->\r\n<routes>\r\n<route><!-- x --><from uri=\"direct:in\"/>\r\n<log message=\"año\"/></route></routes>\r\n" }
    - { name: beans as the root, routes: '<beans><route><from uri="direct:in"/><log message="a"/></route></beans>' }
    - name: a camelContext
      routes: '<beans xmlns="http://www.springframework.org/schema/beans"><camelContext id="c" xmlns="http://camel.apache.org/schema/spring"><route><from uri="direct:in"/><log message="a"/></route></camelContext></beans>'
    - { name: options of a route, routes: '<route id="r" group="g" description="d" autoStartup="true"><from uri="direct:in" id="f"/><log id="l" message="${routeGroup}"/></route>' }
    - { name: variableReceive, routes: '<route><from uri="direct:in" variableReceive="v"/><log message="${variable.v} [${body}]"/></route>' }
    - { name: beside YAML, routes: '<route><from uri="direct:in"/><to uri="direct:b"/></route>', files: { b.camel.yaml: '- from: { uri: "direct:b", steps: [log: yaml] }' } }
    - name: a routeConfiguration
      steps: &fail <throwException exceptionType="java.io.IOException" message="io"/>
      files:
        c.camel.xml: <routeConfiguration><onException><exception>java.io.IOException</exception><handled><constant>true</constant></handled><log message="clause"/></onException></routeConfiguration>

- name: refused
  message: *order
  cases:
    - { name: an element left open, routes: '<route><from uri="direct:in"/><log message="a"></route>' }
    - { name: a bare ampersand, steps: '<to uri="log:a?showBody=true&level=INFO"/>' }
    - { name: an unknown step, steps: <logg message="a"/> }
    - { name: an unknown attribute, steps: <log message="a" level="INFO"/> }
    - { name: an attribute in kebab case, steps: <log message="a" logging-level="INFO"/> }
    - { name: an attribute as an element, steps: <log><message>a</message></log> }
    - { name: an expression as an attribute, steps: <setBody simple="a"/> }
    - { name: an expression in an attribute of its language, steps: <setBody><simple expression="a"/></setBody> }
    - { name: the wrapper of YAML, steps: <setBody><expression><simple>a</simple></expression></setBody> }
    - { name: the steps of YAML, steps: <filter><simple>true</simple><steps><log message="a"/></steps></filter> }
    - { name: the parameters of YAML, steps: <to uri="log:a"><parameters level="INFO"/></to> }
    - { name: the headerName of Camel 2, steps: <setHeader headerName="a"><constant>b</constant></setHeader> }
    - { name: text in a step, steps: <log message="a">b</log> }
    - { name: no from, routes: <route><log message="a"/></route> }
    - { name: no steps, routes: <route><from uri="direct:in"/></route> }
    - { name: a filter that ends too soon, steps: <filter><simple>true</simple></filter><log message="a"/> }
    - { name: a split that ends too soon, steps: <split><tokenize token="r"/></split><log message="a"/> }
    - { name: a rest among routes, routes: '<routes><rest path="/a"><get><to uri="log:a"/></get></rest></routes>' }
    - { name: a clause above the routes, routes: &clause '<onException><exception>java.io.IOException</exception><handled><constant>true</constant></handled><log message="own ${routeId}"/></onException>', steps: *fail }

- name: text
  message: *order
  cases:
    - { name: entities, steps: '<setBody><constant>a &amp; b &lt; c &gt; &quot;d&quot; &apos;e&apos; &#241; 😀</constant></setBody>' }
    - { name: a number that Camel cuts short, steps: '<setBody><constant>&#x1F600;</constant></setBody>', unsupported: true }
    - { name: CDATA, steps: '<setBody><simple><![CDATA[<a n="${header.n}">&amp;</a>]]></simple></setBody>' }
    - { name: CDATA among text, steps: '<setBody><constant>a <![CDATA[<b>]]> c</constant></setBody>' }
    - { name: a comment among text, steps: '<setBody><constant>a<!-- b -->c</constant></setBody>' }
    - { name: is trimmed, steps: "<setBody><simple>\n  ${body}\n  two\n</simple></setBody>" }
    - { name: unless it says not, steps: '<setBody><constant trim="false"> a </constant></setBody>' }
    - { name: with CRLF, steps: "<setBody><constant>a\r\nb</constant></setBody>" }
    - { name: none, steps: <setBody><constant/></setBody> }
    - { name: none between tags, steps: <setHeader name="a"><simple></simple></setHeader> }
    - { name: a line break in an attribute, steps: "<log message=\"a\n b&#10;c\"/>" }
    - { name: a greater-than sign in an attribute, steps: '<setBody><simple id="a>b">${body}</simple></setBody>' }
    - { name: a URI over several lines, steps: "<to uri=\"log:a?showHeaders=true&amp;\n    showExchangePattern=false&amp;\n    showBodyType=false\"/>" }
    - { name: placeholders, properties: { target: "log:a", word: hola }, steps: '<setBody><constant>{{word}} {{other:x}}</constant></setBody><to uri="{{target}}"/>' }

- name: a language
  message: *order
  cases:
    - { name: resultType, steps: '<setBody><simple resultType="java.lang.Long">${header.n}</simple></setBody>' }
    - { name: header, steps: <setBody><header>kind</header></setBody> }
    - { name: variable, steps: <setVariable name="v"><constant>a</constant></setVariable><setBody><variable>v</variable></setBody> }
    - { name: exchangeProperty, steps: <setProperty name="p"><constant>a</constant></setProperty><setBody><exchangeProperty>p</exchangeProperty></setBody> }
    - { name: by its name, steps: '<setBody><language language="simple">${body}!</language></setBody>', unsupported: true }
    - { name: jsonpath, message: &json { body: '{"a": {"b": [1, 2]}}' }, steps: '<setBody><jsonpath>$.a.b[1]</jsonpath></setBody>' }
    - { name: jq, message: *json, steps: <transform><jq resultType="java.lang.String">.a.b | add</jq></transform> }
    - { name: xpath, message: { body: <a><b>1</b></a> }, steps: <setBody><xpath resultType="java.lang.String">/a/b</xpath></setBody> }
    - name: xpath with a prefix from above
      message: &spaced { body: '<a xmlns="urn:o"><b>1</b></a>' }
      steps: '<setBody xmlns:o="urn:o"><xpath resultType="java.lang.String">/o:a/o:b</xpath></setBody>'
    - name: xpath with a namespace element
      message: *spaced
      steps: '<setBody><xpath resultType="java.lang.String"><namespace key="o" value="urn:o"/>/o:a/o:b</xpath></setBody>'

- name: a step
  message: *order
  routes: '<route><from uri="direct:b"/><setBody><simple>b(${body})</simple></setBody></route>'
  cases:
    - { name: log, steps: '<log message="${body}" loggingLevel="WARN" logName="orders"/>' }
    - { name: to, steps: '<to uri="direct:b"/>' }
    - { name: toD, steps: '<setHeader name="t"><constant>b</constant></setHeader><toD uri="direct:${header.t}"/>' }
    - { name: disabled, steps: '<to uri="direct:b" disabled="true"/><log message="${body}"/>' }
    - { name: setHeaders, steps: <setHeaders><setHeader name="a"><constant>1</constant></setHeader><setHeader name="b"><header>a</header></setHeader></setHeaders> }
    - { name: setVariables, steps: <setVariables><setVariable name="a"><constant>1</constant></setVariable><setVariable name="b"><variable>a</variable></setVariable></setVariables> }
    - { name: removeHeaders, steps: <removeHeaders pattern="*" excludePattern="n"/><removeHeader name="x"/> }
    - { name: convertBodyTo, steps: '<convertBodyTo type="byte[]"/>' }
    - name: choice
      steps: >-
        <choice><when><simple>${header.n} &lt; 5</simple><log message="few"/></when>
        <when><simple>${header.n} &lt; 9 &amp;&amp; ${header.kind} == 'book'</simple><log message="some"/></when>
        <otherwise><log message="many"/></otherwise></choice><log message="after"/>
    - { name: otherwise, steps: '<choice><when><simple>${header.n} > 9</simple><stop/></when><otherwise><log message="other"/></otherwise></choice>' }
    - { name: filter, steps: '<filter><simple>${header.n} > 9</simple><log message="in"/></filter><log message="after"/>' }
    - { name: stop, steps: <stop/><log message="never"/> }
    - { name: validate, steps: '<validate><simple>${header.n} > 1</simple></validate>' }
    - { name: split, steps: '<split streaming="true"><tokenize token="r"/><log message="${body}"/></split>' }
    - { name: multicast, steps: '<multicast stopOnException="true"><to uri="direct:b"/><pipeline><to uri="direct:b"/><to uri="direct:b"/></pipeline></multicast>' }
    - { name: step, steps: '<step id="s"><log message="${stepId}"/></step>' }
    - { name: loop, steps: '<loop><constant>2</constant><to uri="direct:b"/></loop>' }
    - { name: recipientList, steps: '<recipientList delimiter=";"><constant>direct:b;direct:b</constant></recipientList>' }
    - { name: routingSlip, steps: '<routingSlip><constant>direct:b,direct:b</constant></routingSlip>' }
    - { name: enrich, steps: '<enrich variableReceive="v"><constant>direct:b</constant></enrich>' }
    - { name: delay, steps: <delay><constant>1</constant></delay><log message="after"/> }
    - { name: throttle, steps: <throttle timePeriodMillis="1000"><constant>5</constant></throttle><log message="after"/> }
    - { name: loadBalance, steps: '<loadBalance><roundRobinLoadBalancer/><to uri="direct:b"/><log message="second"/></loadBalance>' }
    - name: failover
      steps: '<loadBalance><failoverLoadBalancer><exception>java.io.IOException</exception></failoverLoadBalancer><throwException exceptionType="java.io.IOException" message="io"/><to uri="direct:b"/></loadBalance>'
    - name: circuitBreaker
      steps: '<circuitBreaker><resilience4jConfiguration minimumNumberOfCalls="5"/><throwException exceptionType="java.io.IOException" message="io"/><onFallback><log message="fallback"/></onFallback></circuitBreaker>'
    - name: aggregate
      steps: >-
        <aggregate aggregationStrategy="#class:org.apache.camel.processor.aggregate.GroupedBodyAggregationStrategy" completionSize="2">
        <correlationExpression><header>kind</header></correlationExpression><log message="${body[0]} ${body[1]}"/></aggregate>
      script: [send: *order, send: *order, wait: { logs: 1 }]
    - { name: claimCheck, steps: '<claimCheck operation="Push"/><to uri="direct:b"/><claimCheck operation="Pop"/>' }
    - { name: json, message: *json, steps: <unmarshal><json library="Jackson"/></unmarshal><marshal><json prettyPrint="true"/></marshal> }
    - { name: csv, message: { body: "a;b\n1;2\n" }, steps: '<unmarshal><csv delimiter=";" useMaps="true"/></unmarshal>' }
    - { name: base64, steps: <marshal><base64/></marshal><convertBodyTo type="java.lang.String"/> }
    - name: doTry
      steps: >-
        <doTry><throwException exceptionType="java.io.IOException" message="io"/>
        <doCatch><exception>java.lang.IllegalStateException</exception><log message="wrong"/></doCatch>
        <doCatch><exception>java.sql.SQLException</exception><exception> java.io.IOException </exception>
        <onWhen><simple>${header.n} == 7</simple></onWhen><log message="caught ${exception.message}"/></doCatch>
        <doFinally><log message="finally"/></doFinally></doTry><log message="after"/>
    - name: saga
      routes: '<bean name="sagas" type="org.apache.camel.saga.InMemorySagaService" initMethod="start"/><route><from uri="direct:b"/><log message="done"/></route>'
      steps: '<saga completion="direct:b"/><log message="a"/>'
      script: [send: *order, wait: { logs: 2 }]

- name: a route's own handler
  message: *order
  routes: >-
    <routeConfiguration><onException><exception>java.io.IOException</exception><handled><constant>true</constant></handled><log message="shared"/></onException>
    <onCompletion><log message="shared end ${routeId}"/></onCompletion></routeConfiguration>
    <route id="b"><from uri="direct:b"/><throwException exceptionType="java.io.IOException" message="io"/></route>
  cases:
    - name: comes before a shared one
      steps: <onException><exception>java.io.IOException</exception><handled><constant>true</constant></handled><log message="own"/></onException><throwException exceptionType="java.io.IOException" message="io"/>
    - name: unless that one is nearer
      steps: <onException><exception>java.lang.Exception</exception><handled><constant>true</constant></handled><log message="own"/></onException><throwException exceptionType="java.io.IOException" message="io"/>
    - name: is not for the routes that it calls
      steps: <onException><exception>java.io.IOException</exception><handled><constant>true</constant></handled><log message="own"/></onException><to uri="direct:b"/>
    - name: may stand last
      steps: <throwException exceptionType="java.lang.IllegalStateException" message="x"/><log message="on"/><onException><exception>java.lang.IllegalStateException</exception><continued><constant>true</constant></continued></onException>
    - name: redelivers
      steps: >-
        <onException><exception>java.lang.IllegalStateException</exception><redeliveryPolicy maximumRedeliveries="2" redeliveryDelay="1"/>
        <handled><constant>true</constant></handled><log message="own"/></onException><throwException exceptionType="java.lang.IllegalStateException" message="x"/>
    - { name: onCompletion replaces a shared one, steps: '<onCompletion><log message="own end"/></onCompletion><log message="a"/>' }
    - { name: onCompletion and a called route, steps: '<onCompletion><log message="own end"/></onCompletion><to uri="direct:b"/>' }
    - { name: alone, steps: '<onCompletion><log message="own end"/></onCompletion>' }
    - { name: inside a step, steps: '<filter><simple>true</simple><onException><exception>java.io.IOException</exception><log message="own"/></onException><log message="a"/></filter>' }
    - name: an errorHandler
      routes: '<route><errorHandler><deadLetterChannel deadLetterUri="log:dead"><redeliveryPolicy maximumRedeliveries="1" redeliveryDelay="1"/></deadLetterChannel></errorHandler><from uri="direct:in"/><throwException exceptionType="java.io.IOException" message="io"/></route>'
    - name: in YAML
      routes: []
      steps:
        - onException: { exception: [java.io.IOException], handled: { constant: "true" }, steps: [log: own] }
        - onCompletion: { steps: [log: own end] }
        - throwException: { exceptionType: java.io.IOException, message: io }

- name: a definition
  message: *order
  cases:
    - name: a named routeConfiguration
      routes: >-
        <camel><routeConfiguration id="c"><interceptSendToEndpoint uri="log:*" skipSendToOriginalEndpoint="true"><log message="instead"/></interceptSendToEndpoint></routeConfiguration>
        <route routeConfigurationId="c"><from uri="direct:in"/><to uri="log:a"/></route></camel>
    - name: a template
      routes: >-
        <camel><routeTemplate id="t"><templateParameter name="name"/><templateParameter name="word" defaultValue="hola"/>
        <route><from uri="direct:{{name}}"/><log message="{{word}} ${routeId}"/></route></routeTemplate>
        <templatedRoute routeTemplateRef="t" routeId="made"><parameter name="name" value="in"/></templatedRoute></camel>
    - name: a kamelet step
      routes: '<routeTemplate id="t"><route><from uri="kamelet:source"/><setBody><simple>t(${body})</simple></setBody></route></routeTemplate>'
      steps: '<kamelet name="t"/><log message="${body}"/>'
    - name: a bean
      routes: '<bean name="keys" type="org.apache.camel.support.processor.idempotent.MemoryIdempotentRepository"/>'
      steps: '<idempotentConsumer idempotentRepository="keys"><header>n</header><log message="first"/></idempotentConsumer>'
      script: [send: *order, send: *order]
    - name: a bean with properties
      database: { setup: "CREATE TABLE t (n INTEGER)", queries: [SELECT n FROM t] }
      routes: '<bean name="shop" type="org.sqlite.SQLiteDataSource"><properties><property key="url" value="<db.url>"/></properties></bean>'
      steps: '<to uri="sql:INSERT INTO t VALUES (:#n)?dataSource=#shop"/>'
    - name: transacted
      database: { setup: "CREATE TABLE t (n INTEGER)", queries: [SELECT n FROM t] }
      steps: '<transacted/><to uri="sql:INSERT INTO t VALUES (:#n)"/><throwException exceptionType="java.io.IOException" message="io"/>'
    - name: rest
      routes: >-
        <camel><restConfiguration bindingMode="off" clientRequestValidation="true"/><rest path="/orders">
        <get path="/{id}"><param name="size" type="query" required="true"><allowableValues><value>S</value><value>L</value></allowableValues></param><to uri="direct:a"/></get>
        <post consumes="application/json"><to uri="direct:b"/></post></rest>
        <route><from uri="direct:a"/><setBody><simple>${header.id} ${header.size}</simple></setBody></route>
        <route><from uri="direct:b"/><setBody><constant>posted</constant></setBody></route></camel>
      script:
        - request: { path: "/orders/1?size=S" }
        - request: { path: "/orders/1" }
        - request: { method: POST, path: /orders, headers: { Content-Type: application/json }, body: "{}" }
    - name: rests
      routes: '<rests><rest path="/a"><get><to uri="direct:a"/></get></rest></rests>'
      files: { a.camel.xml: '<route><from uri="direct:a"/><setBody><constant>a</constant></setBody></route>' }
      script: [request: { path: /a }]
