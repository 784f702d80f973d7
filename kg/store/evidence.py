def named_genes(snapshot):
    return False


def gather(*a):
    return None
