/** Under `npm start` one Ctrl-C arrives twice, from the terminal and from npm. */
const ECHO_MS = 1000;

/** Aborts on Ctrl-C, SIGTERM or a closed terminal. A later signal ends the process without waiting. */
export function stopSignal(): AbortSignal {
  const controller = new AbortController();
  let firstAt: number | undefined;
  const onSignal = (): void => {
    firstAt ??= Date.now();
    if (Date.now() - firstAt > ECHO_MS) process.exit(1);
    controller.abort();
  };
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, onSignal);
  return controller.signal;
}
