// Loaded into a gateway before its own code. Each SIGUSR2 moves its wall clock an hour on, or back.
const realNow = Date.now;
let aheadMs = 0;
Date.now = () => realNow() + aheadMs;
process.on('SIGUSR2', () => (aheadMs = aheadMs === 0 ? 3_600_000 : 0));
