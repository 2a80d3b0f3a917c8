import {
  type Application,
  flag,
  integer,
  label,
  moment,
  oneOf,
  reference,
  sometimes,
  twoOf,
} from "./application";

export const forum: Application = {
  tables: {
    users: {
      rows: 60,
      columns: {
        username: label("User"),
        trust_level: integer(0, 4),
        suspended_until: sometimes(15, moment(-20, 20)),
        created_at: moment(-400),
      },
    },
    categories: {
      rows: 15,
      columns: {
        name: label("Category"),
        parent_id: ["bigint", () => "nullif(draw(seed, 'parent', 0, (id / 2)::int), 0)"],
        private: flag(20),
      },
    },
    topics: {
      rows: 120,
      columns: {
        category_id: reference(15),
        user_id: reference(60),
        title: label("Topic"),
        tags: twoOf("help", "bug", "idea", "meta", "news"),
        deleted_at: sometimes(10, moment(-30)),
        created_at: moment(-120),
      },
    },
    posts: {
      rows: 500,
      columns: {
        topic_id: reference(120),
        user_id: sometimes(95, reference(60)),
        body: label("Post"),
        hidden: flag(10),
        created_at: moment(-120),
      },
    },
    votes: {
      rows: 700,
      columns: {
        post_id: reference(500),
        user_id: reference(60),
        value: ["smallint", () => "CASE WHEN chance(seed, 'up', 80) THEN 1 ELSE -1 END"],
        created_at: moment(-60),
      },
    },
    badges: {
      rows: 80,
      columns: {
        user_id: reference(60),
        name: oneOf("Editor", "Helper", "Regular", "Welcome"),
        granted_at: moment(-200),
      },
    },
  },
  objects: `
    CREATE VIEW visible_topics AS
      SELECT t.* FROM topics t JOIN categories c ON c.id = t.category_id WHERE t.deleted_at IS NULL AND NOT c.private;
    CREATE VIEW visible_posts AS SELECT * FROM posts WHERE NOT hidden;
    CREATE MATERIALIZED VIEW post_scores AS SELECT post_id, sum(value) AS score FROM votes GROUP BY post_id;
    CREATE FUNCTION hot_rank(score numeric, published timestamptz) RETURNS int LANGUAGE plpgsql IMMUTABLE AS $$
    BEGIN
      RETURN floor(1000 * log(greatest(1, score + 3)) + extract(epoch FROM published) / 45000);
    END $$;
    CREATE FUNCTION slugify(title text) RETURNS text LANGUAGE sql
      AS $$ SELECT trim(BOTH '-' FROM regexp_replace(lower(title), '[^a-z0-9]+', '-', 'g')) $$`,
  views: {
    user_summaries: `
      WITH post_counts AS (
        SELECT user_id, count(*) AS posts, max(created_at) AS last_posted_at FROM visible_posts GROUP BY user_id
      ), likes AS (
        SELECT p.user_id, count(*) FILTER (WHERE v.value > 0) AS received
        FROM votes v JOIN posts p ON p.id = v.post_id GROUP BY p.user_id
      )
      SELECT u.id, u.username, coalesce(pc.posts, 0) AS posts, pc.last_posted_at, coalesce(l.received, 0) AS likes
      FROM users u LEFT JOIN post_counts pc ON pc.user_id = u.id LEFT JOIN likes l ON l.user_id = u.id`,
    hot_topics: `
      SELECT t.id, t.title, hot_rank(coalesce(sum(s.score), 0), max(p.created_at)) AS rank
      FROM visible_topics t
      JOIN posts p ON p.topic_id = t.id
      LEFT JOIN post_scores s ON s.post_id = p.id
      WHERE p.created_at > now() - interval '30 days'
      GROUP BY t.id, t.title
      ORDER BY rank DESC, t.id`,
    monthly_leaderboard: `
      WITH points AS (
        SELECT user_id, 5 AS points FROM topics WHERE created_at >= current_date - 30
        UNION ALL SELECT user_id, 2 FROM posts WHERE created_at >= current_date - 30
        UNION ALL SELECT p.user_id, v.value FROM votes v JOIN posts p ON p.id = v.post_id WHERE v.created_at >= current_date - 30
      )
      SELECT u.id, u.username, sum(points) AS total, dense_rank() OVER (ORDER BY sum(points) DESC) AS position
      FROM points JOIN users u ON u.id = points.user_id
      WHERE u.suspended_until IS NULL OR u.suspended_until < now()
      GROUP BY u.id`,
    topic_last_posts: `
      SELECT DISTINCT ON (p.topic_id) p.topic_id, p.id AS post_id, p.created_at, coalesce(u.username, '[deleted]') AS author
      FROM visible_posts p LEFT JOIN users u ON u.id = p.user_id
      ORDER BY p.topic_id, p.created_at DESC`,
    tag_cloud: `
      SELECT row_number() OVER () AS row_id, tag, count(DISTINCT t.id) AS topics, max(t.created_at) AS last_used_at
      FROM visible_topics t CROSS JOIN LATERAL unnest(t.tags) AS tag
      GROUP BY tag`,
    topic_search_documents: `
      SELECT t.id, slugify(t.title) AS slug,
        setweight(to_tsvector('english', t.title), 'A') || setweight(to_tsvector('english', c.name), 'B')
          || to_tsvector('english', coalesce(string_agg(p.body, ' ' ORDER BY p.id), '')) AS document
      FROM topics t JOIN categories c ON c.id = t.category_id
      LEFT JOIN posts p ON p.topic_id = t.id AND NOT p.hidden
      GROUP BY t.id, c.id`,
    category_paths: `
      WITH RECURSIVE tree AS (
        SELECT id, name::text AS path FROM categories WHERE parent_id IS NULL
        UNION ALL SELECT c.id, tree.path || ' / ' || c.name FROM categories c JOIN tree ON tree.id = c.parent_id
      )
      SELECT tree.id, tree.path, count(t.id) AS topics
      FROM tree LEFT JOIN topics t ON t.category_id = tree.id GROUP BY tree.id, tree.path`,
    unanswered_topics: `
      SELECT t.id, t.title, u.username, now() - t.created_at AS waiting
      FROM visible_topics t JOIN users u ON u.id = t.user_id
      WHERE NOT EXISTS (SELECT 1 FROM visible_posts p WHERE p.topic_id = t.id AND p.user_id <> t.user_id AND p.created_at > t.created_at)`,
    daily_activity: `
      WITH days AS (SELECT generate_series(current_date - 29, current_date, interval '1 day')::date AS day),
      posted AS (SELECT created_at::date AS day, count(*) AS posts, count(DISTINCT user_id) AS authors FROM posts GROUP BY 1)
      SELECT days.day, coalesce(posts, 0) AS posts, coalesce(authors, 0) AS authors
      FROM days LEFT JOIN posted USING (day) ORDER BY days.day`,
    category_stats: `
      SELECT c.id, c.name,
        (SELECT count(*) FROM topics t WHERE t.category_id = c.id AND t.deleted_at IS NULL) AS topics,
        (SELECT max(p.created_at) FROM posts p JOIN topics t ON t.id = p.topic_id WHERE t.category_id = c.id) AS bumped_at,
        parent.name AS parent_name
      FROM categories c LEFT JOIN categories parent ON parent.id = c.parent_id`,
    best_answers: `
      WITH ranked AS (
        SELECT p.topic_id, p.id, s.score, row_number() OVER (PARTITION BY p.topic_id ORDER BY s.score DESC, p.id) AS place
        FROM posts p JOIN post_scores s ON s.post_id = p.id
      )
      SELECT topic_id, id AS post_id, score FROM ranked WHERE place = 1 AND score > 0`,
    promotion_candidates: `
      SELECT u.id, u.username, count(*) AS posts, min(p.created_at) AS first_post_at
      FROM users u JOIN posts p ON p.user_id = u.id
      WHERE u.trust_level < 3 AND p.created_at > now() - interval '100 days'
        AND u.id NOT IN (SELECT user_id FROM badges WHERE name = 'Regular')
      GROUP BY u.id HAVING count(*) >= 5`,
    topic_participants: `
      SELECT DISTINCT topic_id, user_id FROM (
        SELECT id AS topic_id, user_id FROM topics
        UNION ALL SELECT topic_id, user_id FROM posts
        UNION ALL SELECT p.topic_id, v.user_id FROM votes v JOIN posts p ON p.id = v.post_id) everyone
      WHERE user_id IN (SELECT id FROM users WHERE trust_level > 0)`,
    user_cards: `
      SELECT u.id, u.username, b.badges, latest.title AS latest_topic
      FROM users u
      LEFT JOIN (SELECT user_id, array_agg(DISTINCT name) AS badges FROM badges GROUP BY user_id) b ON b.user_id = u.id
      LEFT JOIN LATERAL (SELECT title FROM topics WHERE user_id = u.id ORDER BY created_at DESC LIMIT 1) latest ON true`,
    moderation_queue: `
      WITH suspects AS (SELECT id, username FROM users WHERE trust_level = 0)
      SELECT p.id, s.username, left(p.body, 10) AS excerpt,
        CASE WHEN p.hidden THEN 'hidden' ELSE 'new user' END AS cause
      FROM posts p LEFT JOIN suspects s ON s.id = p.user_id
      WHERE p.hidden OR s.id IS NOT NULL ORDER BY p.created_at DESC, p.id`,
  },
};
