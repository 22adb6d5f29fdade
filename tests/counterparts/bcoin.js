// A bcoin node in regtest, in memory and without peers.
//   node bcoin.js RPC_PORT
"use strict";
process.env.NODE_BACKEND = "js";
const load = require("./loopback");

// It is required even for a chain in memory, and has not been compiled.
const leveldown = load.resolve("leveldown");
require.cache[leveldown] = { id: leveldown, loaded: true, exports: function () {} };

const node = new (load("bcoin").FullNode)({
  network: "regtest",
  memory: true,
  listen: false,
  workers: false,
  seeds: [],
  httpPort: Number(process.argv[2]),
  apiKey: "secret",
});
node.open().then(() => console.log("ready"));
