% Print RabbitMQ's own cost of one routing decision: rabbit_exchange:route/2,
% timed inside the broker, with no network, framing or enqueue.
% For `rabbitmqctl eval`. Each figure is the best of 200 rounds.
%
% Binding i (1..N) goes to queue (i mod 200). Messages cycle over ten evenly
% spaced values of i, and each matches exactly one binding (fanout: all 200).
%   direct   binding key k<i>                      routing key k<i>
%   topic    app<i>.*.created for even i,          routing key app<i>.eu.created
%            app<i>.# for odd i
%   headers  x-match all, app = <i>, kind = order  headers app = <i>, kind = order

V = <<"route-cost">>, U = <<"guest">>,
rabbit_vhost:exists(V) andalso rabbit_vhost:delete(V, U),
ok = rabbit_vhost:add(V, U),
Text = fun(Format, I) -> iolist_to_binary(io_lib:format(Format, [I])) end,
Queue = fun(I) -> rabbit_misc:r(V, queue, Text("q~b", I rem 200)) end,
[rabbit_amqqueue:declare(Queue(I), true, false, [], none, U) || I <- lists:seq(1, 200)],
Headers = fun(I) -> [{<<"app">>, long, I}, {<<"kind">>, longstr, <<"order">>}] end,
Binding = fun(topic, I) when I rem 2 == 0 -> {Text("app~b.*.created", I), []};
             (topic, I) -> {Text("app~b.#", I), []};
             (headers, I) -> {<<>>, Headers(I) ++ [{<<"x-match">>, longstr, <<"all">>}]};
             (_, I) -> {Text("k~b", I), []} end,
Message = fun(Name, Type, I) ->
    Key = Text(case Type of topic -> "app~b.eu.created"; _ -> "k~b" end, I),
    Properties = rabbit_basic:properties([{headers, Headers(I)} || Type == headers]),
    {ok, M} = mc_amqpl:message(Name, Key, rabbit_basic:build_content(Properties, <<>>)),
    M end,
Measure = fun(Type, N, Routes) ->
    Name = rabbit_misc:r(V, exchange, Text(atom_to_list(Type) ++ "~b", N)),
    {ok, X} = rabbit_exchange:declare(Name, Type, true, false, false, [], U),
    Bind = fun(I) ->
        {Key, Arguments} = Binding(Type, I),
        ok = rabbit_binding:add({binding, Name, Key, Queue(I), Arguments}, U) end,
    Binders = [spawn_monitor(fun() -> lists:foreach(Bind, lists:seq(I, N, 10)) end) || I <- lists:seq(1, 10)],
    [receive {_, Ref, process, _, Why} -> normal = Why end || {_, Ref} <- Binders],
    Ten = [Message(Name, Type, I * N div 10) || I <- lists:seq(1, 10)],
    Reached = case Type of fanout -> N; _ -> 1 end,
    [Reached = length(rabbit_exchange:route(X, M)) || M <- Ten],
    Messages = lists:append(lists:duplicate(Routes div 10, Ten)),
    % A compiled loop, so that the interpreter behind eval is not what gets timed.
    Parse = fun(Source) -> element(2, erl_parse:parse_form(element(2, erl_scan:string(Source)))) end,
    {ok, route_cost, Code} = compile:forms([Parse(S) || S <- ["-module(route_cost).", "-export([run/2]).",
        "run(_, []) -> ok; run(X, [M | Ms]) -> rabbit_exchange:route(X, M), run(X, Ms)."]]),
    code:purge(route_cost), code:load_binary(route_cost, "route_cost", Code),
    Best = lists:min([element(1, timer:tc(route_cost, run, [X, Messages], nanosecond)) || _ <- lists:seq(1, 200)]),
    io:format("~-8s ~6b bindings ~10b ns/route~n", [Type, N, Best div Routes]) end,
[Measure(Type, N, Routes) || {Type, N, Routes} <- [
    {direct, 10, 20000}, {topic, 10, 10000}, {headers, 10, 2000}, {fanout, 200, 200},
    {direct, 10000, 20000}, {topic, 10000, 10000}, {headers, 10000, 10}]],
rabbit_vhost:delete(V, U).
