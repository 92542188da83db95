// How each task of the course is done with the controls, as its hints say. By the step's title.

export const TASKS = {
  "Add a consumer": async (me) => {
    await me.connect("queue room1");
    await me.confirm("lamp");
  },
  "Add a queue": (me) => me.addQueue("garage"),
  "A rename breaks it": async (me) => {
    await me.openMessage("producer app");
    await me.type(me.field("Key"), "kitchen");
  },

  "Include the garage": (me) => me.connect("exchange home", "queue garage"),
  "Let room1 sleep": (me) => me.disconnect("exchange home", "queue room1"),

  "Add the garage": async (me) => {
    for (const key of ["garage", "all_rooms"]) await me.bind("exchange home", "queue garage", key);
  },
  "Mend the log": (me) => me.retype("exchange home", "topic"),

  "Everything in the garage": (me) => me.rekey("*.garage.*", "house.garage.#"),
  "The lights stay off": (me) => me.rekey("#.lights", "#.light"),

  "Only the garage light": async (me) => {
    await me.connect("exchange home", "queue garage lamp");
    await me.answer("room\tgarage");
    await me.type(me.prompt.getByLabel("Headers name 2"), "device");
    await me.type(me.prompt.getByLabel("Headers value 2"), "light");
    await me.confirm();
  },
  "Quiet the alarm": async (me) => {
    await me.openLabel("x-level=high");
    await me.prompt.getByLabel("Must match").selectOption("all-with-x");
  },

  "A third shard": (me) => me.bind("exchange readings", "queue shard3", "1"),
  "A bigger machine": (me) => me.rekey("weight 1", "3"),
  "Everything lands in one queue": async (me) => {
    await me.select("exchange readings");
    await me.unfold("What is hashed");
    await me.type(me.field("Hash a header"), "sensor");
  },

  "The door does not open": (me) => me.rekey("door", "house.garage.door"),
  "Connect the security team": (me) => me.bind("exchange home", "exchange security", "#.door"),

  "Ask for it back": async (me) => {
    await me.openMessage("producer app");
    await me.unfold("Headers and properties");
    await me.field("Mandatory").check();
  },
  "Catch them all": (me) => me.retype("exchange spare", "fanout"),

  "Both lamps, every message": async (me) => {
    await me.disconnect("queue lights", "consumer room1 lamp");
    await me.addQueue("room1");
    await me.connect("exchange home", "queue room1");
    await me.connect("queue room1", "consumer room1 lamp");
  },
  "Lose no job": async (me) => {
    await me.select("consumer slow pump");
    await me.unfold("Work and acks");
    await me.field("Automatic acks").uncheck();
  },
  "Share by speed": async (me) => {
    await me.select("consumer slow pump");
    await me.unfold("Prefetch and priority");
    await me.type(me.field("Prefetch"), "1");
  },

  "Park the failures": (me) => me.rekey("failed", "door"),
  "Try again later": async (me) => {
    await me.select("queue wait");
    await me.unfold("Dead letters");
    await me.field("Dead-letter exchange").selectOption("home");
    await me.unfold("Time and length limits");
    await me.type(me.settings.getByLabel("Message TTL"), "5000");
  },

  "An answer that never comes": async (me) => {
    await me.openMessage("producer phone");
    await me.unfold("Headers and properties");
    await me.type(me.field("Reply to"), "for-phone");
  },
  "A second server": async (me) => {
    await me.select("consumer spare");
    await me.unfold("Publishes and replies");
    await me.settings.getByRole("button", { name: "Reply", exact: true }).click();
  },

  "The whole history": async (me) => {
    await me.select("consumer auditor");
    await me.unfold("Place in the stream");
    await me.field("Starts at").selectOption("first");
  },
  "Carry on where it stopped": async (me) => {
    await me.select("consumer billing");
    await me.unfold("Place in the stream");
    await me.field("Starts at").selectOption("An offset");
    await me.type(me.field("Offset"), "2");
  },

  "Survive the night": async (me) => {
    await me.select("queue room1");
    await me.unfold("Lifetime");
    await me.field("Durable").check();
    await me.openMessage("producer app");
    await me.unfold("Headers and properties");
    await me.field("Persistent").check();
  },
  "The same on LavinMQ": async (me) => {
    await me.select("exchange home");
    await me.unfold("Lifetime and access");
    await me.field("Durable").check();
  },

  "Move it to direct": async (me) => {
    await me.retype("exchange home", "direct");
    await me.openMessage("producer app");
    await me.type(me.field("Key"), "lamp17");
  },
  "Choose for yourself": async (me) => {
    await me.retype("exchange home", "topic");
    const keys = { garage: "house.garage.*", doors: "house.*.door", log: "#" };
    for (const [queue, key] of Object.entries(keys))
      await me.bind("exchange home", `queue ${queue}`, key);
  },
};
