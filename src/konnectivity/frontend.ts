import { createServer, type Server, STATUS_CODES } from 'node:http';
import type { Socket } from 'node:net';
import type { Logger } from 'pino';
import { parseAddress } from './address';
import { AgentLostError, chooseAgent, type ConnectedAgent } from './connected-agent';

/** The HTTP CONNECT proxy that the API server's egress selector dials. */
export function createFrontend(agents: ReadonlySet<ConnectedAgent>, log: Logger): Server {
  const server = createServer((_request, response) => response.writeHead(405, { allow: 'CONNECT' }).end());
  return server.on('connect', (request, client: Socket, head: Buffer) => {
    client.on('error', () => client.destroy());
    if (head.length > 0) client.unshift(head);
    void tunnel(request.url ?? '', client);
  });

  async function tunnel(target: string, client: Socket): Promise<void> {
    const address = parseAddress(target);
    if (!address) return refuse(client, 400, 'the target must be host:port');
    for (let agent; (agent = chooseAgent(agents, address.host));) {
      try {
        return await agent.dial(target, client, () => client.write('HTTP/1.1 200 Connection Established\r\n\r\n'));
      } catch (error) {
        if (error instanceof AgentLostError) continue;
        log.info({ target, agent: agent.id, reason: (error as Error).message }, 'dial failed');
        return refuse(client, 502, (error as Error).message);
      }
    }
    refuse(client, 503, 'no Konnectivity agent is connected');
  }
}

/** The API server shows its user the status line and nothing else, so the reason goes there. */
function refuse(client: Socket, status: number, reason: string): void {
  const printable = reason.replace(/[^ -~]/g, ' ').slice(0, 200);
  const response = `HTTP/1.1 ${status} ${STATUS_CODES[status]}: ${printable}\r\nContent-Length: 0\r\n\r\n`;
  client.end(response, () => client.destroy());
}
