// Foundation's pool. Prints "ready", and then a JSON object for each share.
//   node foundation.js SETTINGS
// SETTINGS is JSON: {algo, port, difficulty, nodePort, address, addressVersion}.
"use strict";
const Pool = require("./loopback")("foundation-stratum/scripts/main/pool");
const settings = JSON.parse(process.argv[2]);

const network = { pubKeyHash: settings.addressVersion, scriptHash: 0xc4, coin: "btc" };
const fixed = settings.difficulty;
const config = {
  name: "test",
  banning: { enabled: true, time: 600, invalidPercent: 50, checkThreshold: 500, purgeInterval: 300 },
  ports: [
    {
      port: settings.port,
      enabled: true,
      difficulty: { initial: fixed, minimum: fixed, maximum: fixed, targetTime: 15, retargetTime: 9e3, variance: 0.3 },
    },
  ],
  settings: { blockRefreshInterval: 100, connectionTimeout: 600, jobRebroadcastTimeout: 60 },
  primary: {
    address: settings.address,
    recipients: [],
    daemons: [{ host: "127.0.0.1", port: settings.nodePort, user: "me", username: "me", password: "secret" }],
    coin: {
      name: "Test",
      symbol: "TST",
      version: 1,
      segwit: true,
      mweb: true,
      rewards: {},
      algorithms: { mining: settings.algo, block: "sha256d", coinbase: "sha256d" },
      mainnet: network,
      testnet: network,
    },
  },
};

const admit = (ip, port, user, auxiliary, password, answer) => answer({ authorized: true, error: null });
const pool = new Pool(config, { identifier: "test", tls: {} }, admit, () => {});
pool.on("log", (level, text) => console.error(level, text));
pool.on("started", () => console.log("ready"));
pool.on("share", (share, kind, isBlock) => {
  const { height, error, shareDiff } = share;
  console.log(JSON.stringify({ kind, isBlock, height, error, difficulty: Number(shareDiff) }));
});
pool.setupPool();
