grayset_data(report scripts/report)
