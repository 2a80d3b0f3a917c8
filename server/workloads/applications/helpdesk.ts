import {
  type Application,
  flag,
  integer,
  label,
  moment,
  money,
  oneOf,
  reference,
  sometimes,
  twoOf,
} from "./application";

/** Its timestamps have no time zone, as Rails makes them. */
export const helpdesk: Application = {
  tables: {
    accounts: {
      rows: 30,
      columns: {
        name: label("Account"),
        plan: oneOf("free", "team", "enterprise"),
        time_zone: oneOf("UTC", "Europe/Paris", "Asia/Tokyo"),
        closed_at: sometimes(10, moment(-90, 0, "timestamp")),
      },
    },
    agents: {
      rows: 25,
      columns: {
        name: label("Agent"),
        team: oneOf("billing", "support", "success"),
        skills: twoOf("api", "billing", "mobile", "sso"),
        active: flag(85),
      },
    },
    tickets: {
      rows: 250,
      columns: {
        account_id: reference(30),
        assignee_id: sometimes(80, reference(25)),
        priority: integer(1, 4),
        status: oneOf("new", "open", "pending", "solved", "solved"),
        created_at: moment(-120, -10, "timestamp"),
        due_at: sometimes(70, moment(-10, 10, "timestamp")),
      },
    },
    messages: {
      rows: 700,
      columns: {
        ticket_id: reference(250),
        agent_id: sometimes(55, reference(25)),
        internal: flag(15),
        sent_at: moment(-60, 0, "timestamp"),
      },
    },
    status_changes: {
      rows: 500,
      columns: {
        ticket_id: reference(250),
        status: oneOf("open", "pending", "solved"),
        changed_at: moment(-60, 0, "timestamp"),
      },
    },
    taggings: {
      rows: 300,
      columns: {
        taggable_type: oneOf("Ticket", "Ticket", "Account"),
        taggable_id: reference(250),
        tag: oneOf("api", "billing", "mobile", "sso", "vip"),
      },
    },
    surveys: { rows: 100, columns: { ticket_id: reference(250), score: sometimes(85, integer(0, 10)) } },
    subscriptions: {
      rows: 60,
      columns: {
        account_id: reference(30),
        monthly_fee: money(900),
        started_on: moment(-400, -100, "date"),
        ended_on: sometimes(40, moment(-90, 60, "date")),
      },
    },
  },
  objects: `
    CREATE VIEW open_tickets AS SELECT * FROM tickets WHERE status <> 'solved';
    CREATE VIEW agent_replies AS SELECT * FROM messages WHERE agent_id IS NOT NULL AND NOT internal;
    CREATE MATERIALIZED VIEW account_revenue AS
      SELECT account_id, sum(monthly_fee) AS mrr FROM subscriptions WHERE ended_on IS NULL GROUP BY 1;
    CREATE FUNCTION working_days(since timestamp, until timestamp) RETURNS bigint LANGUAGE sql IMMUTABLE AS $$
      SELECT count(*) FROM generate_series(since, until, interval '1 day') d WHERE extract(isodow FROM d) < 6 $$;
    CREATE FUNCTION priority_name(priority int) RETURNS text LANGUAGE plpgsql AS $$
    BEGIN
      RETURN (ARRAY['low', 'normal', 'high', 'urgent'])[priority];
    END $$`,
  views: {
    first_response_times: `
      WITH first_replies AS (SELECT ticket_id, min(sent_at) AS replied_at FROM agent_replies GROUP BY ticket_id)
      SELECT a.plan, t.priority, count(*) AS tickets, avg(f.replied_at - t.created_at) AS mean,
        percentile_cont(0.9) WITHIN GROUP (ORDER BY f.replied_at - t.created_at) AS p90
      FROM tickets t JOIN accounts a ON a.id = t.account_id LEFT JOIN first_replies f ON f.ticket_id = t.id
      GROUP BY a.plan, t.priority`,
    agent_workloads: `
      SELECT a.id, a.name, count(t.id) AS open, count(t.id) FILTER (WHERE t.due_at < now()) AS overdue,
        min(t.created_at) AS oldest
      FROM agents a LEFT JOIN open_tickets t ON t.assignee_id = a.id
      WHERE a.active GROUP BY a.id ORDER BY open DESC, a.id`,
    ticket_list: `
      WITH last_messages AS (
        SELECT DISTINCT ON (ticket_id) * FROM messages WHERE NOT internal ORDER BY ticket_id, sent_at DESC
      )
      SELECT t.id, acc.name AS account, ag.name AS assignee, m.sent_at AS last_message_at,
        CASE WHEN m.agent_id IS NULL THEN 'us' ELSE 'customer' END AS waiting_on,
        ARRAY(SELECT tag FROM taggings WHERE taggable_type = 'Ticket' AND taggable_id = t.id ORDER BY tag) AS tags
      FROM tickets t JOIN accounts acc ON acc.id = t.account_id
      LEFT JOIN agents ag ON ag.id = t.assignee_id LEFT JOIN last_messages m ON m.ticket_id = t.id`,
    time_in_status: `
      WITH spans AS (
        SELECT ticket_id, status, changed_at,
          lead(changed_at) OVER (PARTITION BY ticket_id ORDER BY changed_at) AS left_at
        FROM status_changes
      )
      SELECT ticket_id, status, sum(coalesce(left_at, localtimestamp) - changed_at) AS spent
      FROM spans GROUP BY ticket_id, status`,
    team_satisfaction: `
      SELECT ag.team, count(s.score) AS answers,
        round(100.0 * (count(*) FILTER (WHERE s.score >= 9) - count(*) FILTER (WHERE s.score <= 6))
          / nullif(count(s.score), 0)) AS nps
      FROM surveys s LEFT JOIN tickets t ON t.id = s.ticket_id LEFT JOIN agents ag ON ag.id = t.assignee_id
      GROUP BY ROLLUP (ag.team)`,
    accounts_at_risk: `
      WITH recent AS (
        SELECT account_id, count(*) AS tickets, max(priority) AS worst FROM tickets
        WHERE created_at > now() - interval '60 days' GROUP BY account_id
      )
      SELECT a.id, a.name, r.mrr, recent.tickets, recent.worst
      FROM accounts a JOIN recent ON recent.account_id = a.id LEFT JOIN account_revenue r ON r.account_id = a.id
      WHERE a.closed_at IS NULL AND (recent.tickets > 5 OR EXISTS (
        SELECT 1 FROM surveys s JOIN tickets t ON t.id = s.ticket_id WHERE t.account_id = a.id AND s.score < 4))`,
    monthly_recurring_revenue: `
      SELECT month::date, a.plan, sum(s.monthly_fee) AS mrr, count(DISTINCT s.account_id) AS accounts
      FROM subscriptions s JOIN accounts a ON a.id = s.account_id,
        generate_series(date_trunc('month', s.started_on), coalesce(s.ended_on, current_date), interval '1 month') month
      GROUP BY 1, 2 ORDER BY 1, 2`,
    busy_hours: `
      SELECT row_number() OVER () AS row_id, a.plan,
        extract(hour FROM m.sent_at AT TIME ZONE 'UTC' AT TIME ZONE a.time_zone)::int AS local_hour,
        count(*) AS messages, sum(CASE WHEN m.agent_id IS NULL THEN 1 ELSE 0 END) AS inbound
      FROM messages m JOIN tickets t ON t.id = m.ticket_id JOIN accounts a ON a.id = t.account_id
      GROUP BY 2, 3`,
    resolution_days: `
      SELECT t.assignee_id, count(*) AS solved, round(avg(working_days(t.created_at, s.solved_at)), 1) AS working_days
      FROM tickets t
      JOIN (SELECT ticket_id, max(changed_at) AS solved_at FROM status_changes WHERE status = 'solved' GROUP BY 1) s
        ON s.ticket_id = t.id
      GROUP BY t.assignee_id`,
    backlog_by_priority: `
      SELECT priority_name(t.priority) AS priority, count(*) AS tickets, sum(r.mrr) AS mrr_waiting
      FROM tickets t LEFT JOIN account_revenue r USING (account_id)
      WHERE t.status IN ('new', 'open') GROUP BY t.priority ORDER BY t.priority DESC`,
    routing_candidates: `
      SELECT DISTINCT t.id AS ticket_id, a.id AS agent_id
      FROM open_tickets t
      JOIN taggings g ON g.taggable_type = 'Ticket' AND g.taggable_id = t.id
      JOIN agents a ON g.tag = ANY (a.skills)
      WHERE t.assignee_id IS NULL AND a.active`,
    ticket_watchers: `
      SELECT id AS ticket_id, assignee_id AS agent_id FROM tickets WHERE assignee_id IS NOT NULL
      UNION
      SELECT m.ticket_id, m.agent_id FROM messages m JOIN agents a ON a.id = m.agent_id
      WHERE a.active`,
    reopened_tickets: `
      WITH reopenings AS (
        SELECT c.ticket_id, count(*) AS times FROM status_changes c
        WHERE c.status = 'open' AND EXISTS (
          SELECT 1 FROM status_changes earlier
          WHERE earlier.ticket_id = c.ticket_id AND earlier.status = 'solved' AND earlier.changed_at < c.changed_at)
        GROUP BY c.ticket_id
      )
      SELECT t.id, r.times, a.name AS assignee
      FROM reopenings r JOIN tickets t ON t.id = r.ticket_id JOIN agents a ON a.id = t.assignee_id`,
    overview: `
      SELECT (SELECT count(*) FROM tickets WHERE status = 'new') AS new_tickets,
        (SELECT count(DISTINCT agent_id) FROM messages WHERE sent_at > now() - interval '7 days') AS active_agents,
        (SELECT round(avg(score), 2) FROM surveys) AS satisfaction, now() AS computed_at`,
    current_subscriptions: `
      SELECT DISTINCT ON (a.id) a.id, a.name, s.monthly_fee, usage.tickets, usage.urgent
      FROM accounts a JOIN subscriptions s ON s.account_id = a.id
      LEFT JOIN LATERAL (
        SELECT count(*) AS tickets, count(*) FILTER (WHERE priority = 4) AS urgent
        FROM tickets t WHERE t.account_id = a.id AND t.created_at >= s.started_on) usage ON true
      WHERE s.ended_on IS NULL OR s.ended_on >= current_date
      ORDER BY a.id, s.started_on DESC, s.id`,
  },
};
