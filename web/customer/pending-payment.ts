// A payment and its key are saved before the request leaves, and dropped only on a clear answer. Until then, all that can
// be sent from this account is that same request.
import type { TransferView } from '../../shared/http/schemas.ts';
import { ApiError, api } from '../api.ts';
import { tabStorage } from '../store.ts';

// After any other failure, an earlier try may have been stored.
const NEVER_ACCEPTED = [400, 403, 404, 413, 422];

export interface Order {
  to: string;
  amount: string;
  currency: string;
  reference?: string;
}

interface Saved {
  key: string;
  order: Order;
}

export class PendingPayment {
  private readonly accountId: string;
  private readonly place: string;

  constructor(callerId: string, accountId: string) {
    this.accountId = accountId;
    this.place = `payment ${callerId} ${accountId}`;
  }

  get order(): Order | undefined {
    return tabStorage.read<Saved>(this.place)?.order;
  }

  async send(order: Order): Promise<TransferView> {
    const saved = tabStorage.read<Saved>(this.place) ?? { key: crypto.randomUUID(), order };
    tabStorage.write(this.place, saved);
    try {
      const headers = { 'idempotency-key': saved.key };
      const transfer = await api('POST /v1/accounts/{id}/transfers', {
        id: this.accountId,
        headers,
        body: saved.order,
      });
      tabStorage.write(this.place, undefined);
      return transfer;
    } catch (error) {
      if (error instanceof ApiError && NEVER_ACCEPTED.includes(error.status)) tabStorage.write(this.place, undefined);
      throw error;
    }
  }
}
