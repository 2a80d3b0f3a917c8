import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type OutgoingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { type Webhook, webhookAt } from "../alerts/webhook";

export interface Receiver extends Webhook {
  /** The text of each message that it took. */
  messages: string[];
  /** Of every request, taken or not. */
  requests: IncomingHttpHeaders[];
  answer: { status: number; headers?: OutgoingHttpHeaders };
}

/** The part of its URL that must never be shown. */
export const SECRET_PATH = "/services/T0/B0/hush-hush";

/** A webhook's other end, on loopback, until the test ends. */
export async function startReceiver(): Promise<Receiver> {
  const server = createServer(async (request, response) => {
    const { text } = (await json(request)) as { text: string };
    receiver.requests.push(request.headers);
    if (receiver.answer.status === 200) receiver.messages.push(text);
    response.writeHead(receiver.answer.status, receiver.answer.headers).end(request.url);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}${SECRET_PATH}`;
  const receiver: Receiver = { ...webhookAt(url), messages: [], requests: [], answer: { status: 200 } };
  return receiver;
}
