-- A house bot that every player left behind has no result.
UPDATE seats SET outcome = 'void'
WHERE kind = 'house' AND match_seq IN (SELECT seq FROM matches WHERE mode <> 'hosted' AND end_reason = 'abandoned');
