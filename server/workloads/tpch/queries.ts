const NET = "l_extendedprice * (1 - l_discount)";

/**
 * The 22 questions of TPC-H, with the parameters of its validation run, by view name. Only the eleventh
 * depends on the scale. The data is not dbgen's, so answers and timings are not TPC-H results.
 */
export function tpchQueries(scale: number): Record<string, string> {
  return {
    q01_pricing_summary: `
      SELECT l_returnflag, l_linestatus, sum(l_quantity) AS quantity, sum(l_extendedprice) AS gross,
        sum(${NET}) AS net, sum(${NET} * (1 + l_tax)) AS charged, avg(l_quantity) AS mean_quantity,
        avg(l_extendedprice) AS mean_price, avg(l_discount) AS mean_discount, count(*) AS lines
      FROM lineitem
      WHERE l_shipdate <= date '1998-12-01' - interval '90 days'
      GROUP BY 1, 2 ORDER BY 1, 2`,

    q02_cheapest_supplier: `
      SELECT s_acctbal, s_name, n_name, p_partkey, p_mfgr, s_address, s_phone, s_comment
      FROM part p
      JOIN partsupp ON ps_partkey = p_partkey
      JOIN supplier ON s_suppkey = ps_suppkey
      JOIN nation ON n_nationkey = s_nationkey
      JOIN region ON r_regionkey = n_regionkey
      WHERE r_name = 'EUROPE' AND p_size = 15 AND p_type LIKE '%BRASS'
        AND ps_supplycost = (
          SELECT min(offer.ps_supplycost)
          FROM partsupp offer
          JOIN supplier s ON s.s_suppkey = offer.ps_suppkey
          JOIN nation n ON n.n_nationkey = s.s_nationkey
          JOIN region r ON r.r_regionkey = n.n_regionkey
          WHERE offer.ps_partkey = p.p_partkey AND r.r_name = 'EUROPE')
      ORDER BY s_acctbal DESC, n_name, s_name, p_partkey LIMIT 100`,

    q03_shipping_priority: `
      SELECT l_orderkey, sum(${NET}) AS revenue, o_orderdate, o_shippriority
      FROM orders
      JOIN customer ON c_custkey = o_custkey
      JOIN lineitem ON l_orderkey = o_orderkey
      WHERE c_mktsegment = 'BUILDING' AND o_orderdate < '1995-03-15' AND l_shipdate > '1995-03-15'
      GROUP BY 1, 3, 4 ORDER BY revenue DESC, o_orderdate LIMIT 10`,

    q04_late_orders: `
      SELECT o_orderpriority, count(*) AS late_orders
      FROM orders
      WHERE o_orderdate >= '1993-07-01' AND o_orderdate < '1993-10-01'
        AND EXISTS (SELECT * FROM lineitem WHERE l_orderkey = o_orderkey AND l_receiptdate > l_commitdate)
      GROUP BY 1 ORDER BY 1`,

    q05_local_volume: `
      SELECT n_name, sum(${NET}) AS revenue
      FROM lineitem, orders, customer, supplier, nation, region
      WHERE o_orderkey = l_orderkey AND c_custkey = o_custkey AND s_suppkey = l_suppkey
        AND s_nationkey = c_nationkey AND n_nationkey = s_nationkey AND r_regionkey = n_regionkey
        AND r_name = 'ASIA' AND o_orderdate >= '1994-01-01' AND o_orderdate < '1995-01-01'
      GROUP BY 1 ORDER BY revenue DESC`,

    q06_forgone_revenue: `
      SELECT sum(l_extendedprice * l_discount) AS forgone
      FROM lineitem
      WHERE l_shipdate >= '1994-01-01' AND l_shipdate < '1995-01-01'
        AND l_quantity < 24 AND l_discount BETWEEN 0.05 AND 0.07`,

    q07_trade_volume: `
      SELECT seller, buyer, year, sum(net) AS revenue
      FROM (
        SELECT origin.n_name AS seller, destination.n_name AS buyer,
          extract(year FROM l_shipdate) AS year, ${NET} AS net
        FROM lineitem
        JOIN supplier ON s_suppkey = l_suppkey
        JOIN orders ON o_orderkey = l_orderkey
        JOIN customer ON c_custkey = o_custkey
        JOIN nation origin ON origin.n_nationkey = s_nationkey
        JOIN nation destination ON destination.n_nationkey = c_nationkey
        WHERE l_shipdate BETWEEN '1995-01-01' AND '1996-12-31'
          AND (origin.n_name = 'FRANCE' AND destination.n_name = 'GERMANY'
            OR origin.n_name = 'GERMANY' AND destination.n_name = 'FRANCE')) trade
      GROUP BY 1, 2, 3 ORDER BY 1, 2, 3`,

    q08_market_share: `
      SELECT year, sum(CASE WHEN seller = 'BRAZIL' THEN net ELSE 0 END) / sum(net) AS share
      FROM (
        SELECT extract(year FROM o_orderdate) AS year, origin.n_name AS seller, ${NET} AS net
        FROM lineitem
        JOIN part ON p_partkey = l_partkey
        JOIN supplier ON s_suppkey = l_suppkey
        JOIN nation origin ON origin.n_nationkey = s_nationkey
        JOIN orders ON o_orderkey = l_orderkey
        JOIN customer ON c_custkey = o_custkey
        JOIN nation market ON market.n_nationkey = c_nationkey
        JOIN region ON r_regionkey = market.n_regionkey
        WHERE r_name = 'AMERICA' AND p_type = 'ECONOMY ANODIZED STEEL'
          AND o_orderdate BETWEEN '1995-01-01' AND '1996-12-31') sales
      GROUP BY 1 ORDER BY 1`,

    q09_product_profit: `
      SELECT nation, year, sum(margin) AS profit
      FROM (
        SELECT n_name AS nation, extract(year FROM o_orderdate) AS year,
          ${NET} - l_quantity * ps_supplycost AS margin
        FROM lineitem
        JOIN part ON p_partkey = l_partkey
        JOIN partsupp ON ps_partkey = l_partkey AND ps_suppkey = l_suppkey
        JOIN supplier ON s_suppkey = l_suppkey
        JOIN nation ON n_nationkey = s_nationkey
        JOIN orders ON o_orderkey = l_orderkey
        WHERE p_name LIKE '%green%') margins
      GROUP BY 1, 2 ORDER BY nation, year DESC`,

    q10_returned_items: `
      SELECT c_custkey, c_name, sum(${NET}) AS lost, c_acctbal, n_name, c_address, c_phone, c_comment
      FROM customer
      JOIN nation ON n_nationkey = c_nationkey
      JOIN orders ON o_custkey = c_custkey
      JOIN lineitem ON l_orderkey = o_orderkey
      WHERE l_returnflag = 'R' AND o_orderdate >= '1993-10-01' AND o_orderdate < '1994-01-01'
      GROUP BY 1, 2, 4, 5, 6, 7, 8 ORDER BY lost DESC LIMIT 20`,

    q11_important_stock: `
      SELECT ps_partkey, sum(ps_availqty * ps_supplycost) AS worth
      FROM partsupp JOIN supplier ON s_suppkey = ps_suppkey JOIN nation ON n_nationkey = s_nationkey
      WHERE n_name = 'GERMANY'
      GROUP BY 1
      HAVING sum(ps_availqty * ps_supplycost) > (
        SELECT sum(ps_availqty * ps_supplycost) * 0.0001 / ${scale}
        FROM partsupp JOIN supplier ON s_suppkey = ps_suppkey JOIN nation ON n_nationkey = s_nationkey
        WHERE n_name = 'GERMANY')
      ORDER BY worth DESC`,

    q12_shipping_modes: `
      SELECT l_shipmode,
        sum(CASE WHEN o_orderpriority IN ('1-URGENT', '2-HIGH') THEN 1 ELSE 0 END) AS pressing,
        sum(CASE WHEN o_orderpriority NOT IN ('1-URGENT', '2-HIGH') THEN 1 ELSE 0 END) AS ordinary
      FROM lineitem JOIN orders ON o_orderkey = l_orderkey
      WHERE l_shipmode IN ('MAIL', 'SHIP') AND l_shipdate < l_commitdate AND l_commitdate < l_receiptdate
        AND l_receiptdate >= '1994-01-01' AND l_receiptdate < '1995-01-01'
      GROUP BY 1 ORDER BY 1`,

    q13_customer_distribution: `
      SELECT placed, count(*) AS customers
      FROM (
        SELECT c_custkey, count(o_orderkey) AS placed
        FROM customer
        LEFT JOIN orders ON o_custkey = c_custkey AND o_comment NOT LIKE '%special%requests%'
        GROUP BY 1) per_customer
      GROUP BY 1 ORDER BY customers DESC, placed DESC`,

    q14_promotion_effect: `
      SELECT 100.00 * sum(CASE WHEN p_type LIKE 'PROMO%' THEN ${NET} ELSE 0 END) / sum(${NET}) AS percent
      FROM lineitem JOIN part ON p_partkey = l_partkey
      WHERE l_shipdate >= '1995-09-01' AND l_shipdate < '1995-10-01'`,

    q15_top_supplier: `
      WITH quarter AS (
        SELECT l_suppkey, sum(${NET}) AS revenue
        FROM lineitem
        WHERE l_shipdate >= '1996-01-01' AND l_shipdate < '1996-04-01'
        GROUP BY 1)
      SELECT s_suppkey, s_name, s_address, s_phone, revenue
      FROM quarter JOIN supplier ON s_suppkey = l_suppkey
      WHERE revenue = (SELECT max(revenue) FROM quarter)
      ORDER BY 1`,

    q16_supplier_choice: `
      SELECT p_brand, p_type, p_size, count(DISTINCT ps_suppkey) AS suppliers
      FROM part JOIN partsupp ON ps_partkey = p_partkey
      WHERE p_size IN (3, 9, 14, 19, 23, 36, 45, 49)
        AND p_brand <> 'Brand#45' AND p_type NOT LIKE 'MEDIUM POLISHED%'
        AND ps_suppkey NOT IN (SELECT s_suppkey FROM supplier WHERE s_comment LIKE '%Customer%Complaints%')
      GROUP BY 1, 2, 3 ORDER BY suppliers DESC, 1, 2, 3`,

    q17_small_orders: `
      SELECT sum(l_extendedprice) / 7.0 AS yearly_loss
      FROM part JOIN lineitem ON l_partkey = p_partkey
      WHERE p_brand = 'Brand#23' AND p_container = 'MED BOX'
        AND l_quantity < (SELECT 0.2 * avg(usual.l_quantity) FROM lineitem usual WHERE usual.l_partkey = p_partkey)`,

    q18_large_orders: `
      SELECT c_name, c_custkey, o_orderkey, o_orderdate, o_totalprice, sum(l_quantity) AS quantity
      FROM orders
      JOIN customer ON c_custkey = o_custkey
      JOIN lineitem ON l_orderkey = o_orderkey
      WHERE o_orderkey IN (SELECT l_orderkey FROM lineitem GROUP BY 1 HAVING sum(l_quantity) > 300)
      GROUP BY 1, 2, 3, 4, 5 ORDER BY o_totalprice DESC, o_orderdate LIMIT 100`,

    // Each alternative repeats the join condition, as in the specification: finding it there is the test.
    q19_discounted_revenue: `
      SELECT sum(${NET}) AS revenue
      FROM lineitem, part
      WHERE ${[
        ["Brand#12", "'SM BOX', 'SM CASE', 'SM PACK', 'SM PKG'", 1, 5],
        ["Brand#23", "'MED BAG', 'MED BOX', 'MED PACK', 'MED PKG'", 10, 10],
        ["Brand#34", "'LG BOX', 'LG CASE', 'LG PACK', 'LG PKG'", 20, 15],
      ]
        .map(
          ([brand, containers, quantity, size]) => `(
            p_partkey = l_partkey AND p_brand = '${brand}' AND p_container IN (${containers})
            AND p_size BETWEEN 1 AND ${size} AND l_quantity BETWEEN ${quantity} AND ${quantity} + 10
            AND l_shipmode IN ('AIR', 'AIR REG') AND l_shipinstruct = 'DELIVER IN PERSON')`,
        )
        .join(" OR ")}`,

    q20_excess_stock: `
      SELECT s_name, s_address
      FROM supplier JOIN nation ON n_nationkey = s_nationkey
      WHERE n_name = 'CANADA' AND s_suppkey IN (
        SELECT ps_suppkey FROM partsupp
        WHERE ps_partkey IN (SELECT p_partkey FROM part WHERE p_name LIKE 'forest%')
          AND ps_availqty > (
            SELECT 0.5 * sum(l_quantity) FROM lineitem
            WHERE l_partkey = ps_partkey AND l_suppkey = ps_suppkey
              AND l_shipdate >= '1994-01-01' AND l_shipdate < '1995-01-01'))
      ORDER BY 1`,

    q21_waiting_orders: `
      SELECT s_name, count(*) AS kept_waiting
      FROM lineitem late
      JOIN supplier ON s_suppkey = late.l_suppkey
      JOIN nation ON n_nationkey = s_nationkey
      JOIN orders ON o_orderkey = late.l_orderkey
      WHERE n_name = 'SAUDI ARABIA' AND o_orderstatus = 'F' AND late.l_receiptdate > late.l_commitdate
        AND EXISTS (
          SELECT * FROM lineitem other
          WHERE other.l_orderkey = late.l_orderkey AND other.l_suppkey <> late.l_suppkey)
        AND NOT EXISTS (
          SELECT * FROM lineitem also_late
          WHERE also_late.l_orderkey = late.l_orderkey AND also_late.l_suppkey <> late.l_suppkey
            AND also_late.l_receiptdate > also_late.l_commitdate)
      GROUP BY 1 ORDER BY kept_waiting DESC, s_name LIMIT 100`,

    q22_sales_opportunity: `
      SELECT country_code, count(*) AS customers, sum(c_acctbal) AS balance
      FROM (
        SELECT substring(c_phone FROM 1 FOR 2) AS country_code, c_acctbal
        FROM customer
        WHERE substring(c_phone FROM 1 FOR 2) IN ('13', '17', '18', '23', '29', '30', '31')
          AND NOT EXISTS (SELECT * FROM orders WHERE o_custkey = c_custkey)
          AND c_acctbal > (
            SELECT avg(c_acctbal) FROM customer
            WHERE c_acctbal > 0 AND substring(c_phone FROM 1 FOR 2) IN ('13', '17', '18', '23', '29', '30', '31'))
      ) prospects
      GROUP BY 1 ORDER BY 1`,
  };
}
