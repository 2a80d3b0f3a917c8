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

export const school: Application = {
  tables: {
    people: {
      rows: 70,
      columns: {
        first_name: label("First"),
        last_name: sometimes(90, label("Last")),
        campus: oneOf("east", "west", "online"),
      },
    },
    courses: {
      rows: 20,
      columns: {
        title: label("Course"),
        teacher_id: reference(70),
        subjects: twoOf("art", "history", "maths", "physics"),
        published: flag(85),
      },
    },
    enrolments: {
      rows: 250,
      columns: {
        course_id: reference(20),
        student_id: reference(70),
        dropped_at: sometimes(15, moment(-60)),
        enrolled_at: moment(-200),
      },
    },
    assignments: {
      rows: 80,
      columns: {
        course_id: reference(20),
        kind: oneOf("essay", "exam", "quiz"),
        points: integer(10, 100),
        due_at: moment(-60, 30),
      },
    },
    submissions: {
      rows: 800,
      columns: {
        assignment_id: reference(80),
        student_id: reference(70),
        grader_id: sometimes(70, reference(70)),
        score: sometimes(80, money(100)),
        submitted_at: moment(-70),
      },
    },
    page_views: {
      rows: 800,
      columns: {
        person_id: reference(70),
        course_id: sometimes(90, reference(20)),
        device: oneOf("desktop", "phone", "tablet"),
        seconds: ["float8", () => "draw(seed, 'seconds', 1, 9000) / 10.0"],
        viewed_at: moment(-45),
      },
    },
  },
  objects: `
    CREATE VIEW active_enrolments AS
      SELECT e.* FROM enrolments e JOIN courses c ON c.id = e.course_id WHERE e.dropped_at IS NULL AND c.published;
    CREATE MATERIALIZED VIEW assignment_averages AS
      SELECT assignment_id, avg(score) AS mean FROM submissions GROUP BY 1;
    CREATE FUNCTION letter_grade(percent numeric) RETURNS text LANGUAGE plpgsql IMMUTABLE STRICT AS $$
    BEGIN
      RETURN CASE WHEN percent >= 80 THEN 'A' WHEN percent >= 60 THEN 'B' WHEN percent >= 40 THEN 'C' ELSE 'F' END;
    END $$;
    CREATE FUNCTION full_name(first text, last text) RETURNS text LANGUAGE sql STABLE
      AS $$ SELECT concat_ws(' ', first, last) $$`,
  views: {
    gradebook: `
      WITH latest AS (
        SELECT DISTINCT ON (assignment_id, student_id) * FROM submissions
        ORDER BY assignment_id, student_id, submitted_at DESC
      ), totals AS (
        SELECT a.course_id, l.student_id, sum(l.score * a.points) / sum(a.points) AS percent
        FROM latest l JOIN assignments a ON a.id = l.assignment_id WHERE l.score IS NOT NULL GROUP BY 1, 2
      )
      SELECT e.course_id, e.student_id, round(t.percent, 1) AS percent, letter_grade(t.percent) AS grade
      FROM active_enrolments e LEFT JOIN totals t USING (course_id, student_id)`,
    missing_work: `
      SELECT e.student_id, e.course_id, count(*) AS missing, min(a.due_at) AS oldest_due_at
      FROM active_enrolments e JOIN assignments a ON a.course_id = e.course_id
      WHERE a.due_at < now()
        AND NOT EXISTS (SELECT 1 FROM submissions s WHERE s.assignment_id = a.id AND s.student_id = e.student_id)
      GROUP BY e.student_id, e.course_id`,
    assignment_statistics: `
      SELECT a.id, a.kind, count(s.id) AS submissions, min(s.score) AS lowest, max(s.score) AS highest,
        round(stddev(s.score), 2) AS deviation, percentile_disc(0.5) WITHIN GROUP (ORDER BY s.score) AS median,
        count(*) FILTER (WHERE s.submitted_at > a.due_at) AS late
      FROM assignments a LEFT JOIN submissions s ON s.assignment_id = a.id GROUP BY a.id`,
    class_ranks: `
      WITH means AS (
        SELECT a.course_id, s.student_id, avg(s.score - av.mean) AS above_mean
        FROM submissions s JOIN assignments a ON a.id = s.assignment_id
        JOIN assignment_averages av ON av.assignment_id = a.id GROUP BY 1, 2
      )
      SELECT course_id, student_id, rank() OVER (PARTITION BY course_id ORDER BY above_mean DESC NULLS LAST) AS place
      FROM means`,
    course_directory: `
      SELECT c.id, c.title, concat_ws(' ', t.first_name, t.last_name) AS teacher, coalesce(e.students, 0) AS students,
        (SELECT min(due_at) FROM assignments a WHERE a.course_id = c.id AND a.due_at > now()) AS next_due_at
      FROM courses c LEFT JOIN people t ON t.id = c.teacher_id
      LEFT JOIN (SELECT course_id, count(*) AS students FROM enrolments WHERE dropped_at IS NULL GROUP BY 1) e ON e.course_id = c.id
      WHERE c.published ORDER BY c.title`,
    weekly_engagement: `
      SELECT date_trunc('week', v.viewed_at) AS week, p.campus, count(DISTINCT v.person_id) AS people,
        round(sum(v.seconds)::numeric, 1) AS seconds, avg(CASE WHEN v.device = 'phone' THEN 1 ELSE 0 END) AS on_phones
      FROM page_views v JOIN people p ON p.id = v.person_id GROUP BY 1, 2`,
    study_streaks: `
      WITH days AS (SELECT DISTINCT person_id, viewed_at::date AS day FROM page_views),
      runs AS (SELECT person_id, day - (row_number() OVER (PARTITION BY person_id ORDER BY day))::int AS run FROM days),
      lengths AS (SELECT person_id, count(*) AS days FROM runs GROUP BY person_id, run)
      SELECT person_id, max(days) AS longest FROM lengths GROUP BY person_id`,
    rosters: `
      SELECT c.id, c.title,
        jsonb_agg(jsonb_build_object('id', p.id, 'name', full_name(p.first_name, p.last_name)) ORDER BY p.id)
          FILTER (WHERE p.id IS NOT NULL) AS students
      FROM courses c LEFT JOIN (enrolments e JOIN people p ON p.id = e.student_id) ON e.course_id = c.id
      GROUP BY c.id`,
    course_permissions: `
      WITH grants AS (
        SELECT teacher_id AS person_id, id AS course_id, 3 AS level FROM courses
        UNION SELECT s.grader_id, a.course_id, 2 FROM submissions s JOIN assignments a ON a.id = s.assignment_id
        UNION SELECT student_id, course_id, 1 FROM enrolments WHERE dropped_at IS NULL
      )
      SELECT row_number() OVER () AS row_id, person_id, course_id, max(level) AS level
      FROM grants WHERE person_id IS NOT NULL GROUP BY person_id, course_id`,
    subject_popularity: `
      WITH subjects AS (SELECT DISTINCT id AS course_id, unnest(subjects) AS subject FROM courses)
      SELECT s.subject, count(e.id) AS enrolments, string_agg(DISTINCT p.campus, ', ') AS campuses,
        round(100.0 * count(e.id) / sum(count(e.id)) OVER (), 1) AS percent
      FROM subjects s LEFT JOIN enrolments e ON e.course_id = s.course_id LEFT JOIN people p ON p.id = e.student_id
      GROUP BY s.subject`,
    quiet_students: `
      WITH seen AS (SELECT person_id, max(viewed_at) AS at FROM page_views GROUP BY person_id)
      SELECT p.id, p.first_name, seen.at AS last_seen_at
      FROM people p LEFT JOIN seen ON seen.person_id = p.id
      WHERE p.id IN (SELECT student_id FROM enrolments WHERE dropped_at IS NULL)
        AND (seen.at IS NULL OR seen.at < now() - interval '5 days')`,
    best_attempts: `
      SELECT DISTINCT ON (s.student_id, a.course_id) s.student_id, a.course_id, s.score,
        CASE WHEN s.score >= av.mean THEN 'above' ELSE 'below' END AS against_mean
      FROM submissions s JOIN assignments a ON a.id = s.assignment_id
      JOIN assignment_averages av ON av.assignment_id = a.id
      WHERE a.kind = 'exam' ORDER BY s.student_id, a.course_id, s.score DESC NULLS LAST, s.id`,
    lenient_graders: `
      SELECT s.grader_id, p.campus, count(*) AS graded, round(avg(s.score), 2) AS mean
      FROM submissions s JOIN people p ON p.id = s.grader_id
      GROUP BY s.grader_id, p.campus
      HAVING avg(s.score) > (SELECT avg(score) FROM submissions) + 5`,
    score_histogram: `
      WITH buckets AS (
        SELECT a.course_id, width_bucket(s.score, 0, 100, 5) AS bucket, count(*) AS submissions
        FROM submissions s JOIN assignments a ON a.id = s.assignment_id GROUP BY 1, 2
      )
      SELECT c.id AS course_id, n AS bucket, coalesce(b.submissions, 0) AS submissions
      FROM courses c CROSS JOIN generate_series(1, 5) n LEFT JOIN buckets b ON b.course_id = c.id AND b.bucket = n
      WHERE EXISTS (SELECT 1 FROM enrolments e WHERE e.course_id = c.id)`,
    usual_devices: `
      SELECT DISTINCT ON (u.person_id) u.person_id, p.campus, u.device, u.views,
        (SELECT count(*) FROM enrolments e WHERE e.student_id = u.person_id) AS courses
      FROM (SELECT person_id, device, count(*) AS views FROM page_views GROUP BY 1, 2) u
      JOIN people p ON p.id = u.person_id
      ORDER BY u.person_id, u.views DESC, u.device`,
  },
};
