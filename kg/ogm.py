"""py2neo's object models of the graph, for those who use py2neo. Needs the `ogm` extra."""

from py2neo.ogm import Model, Property, Related, RelatedFrom, RelatedTo, Repository

import kg
from kg.api.graph import Graph


def repository(graph: Graph | None = None) -> Repository:
    """A py2neo repository on the graph that `kg.connect()` gives, or on this one."""
    address = (graph or kg.connect()).database.connect()
    return Repository(address.uri, auth=(address.username, address.password), name=address.database)


class Gene(Model):
    __primarykey__ = "id"

    id = Property()
    symbol = Property()
    name = Property()
    hgnc = Property()
    ensembl = Property()
    hprd = Property()
    aliases = Property()
    chromosome = Property()
    start = Property()
    end = Property()

    partners = Related("Gene", "INTERACTS_WITH")
    phenotypes = RelatedTo("Phenotype", "ASSOCIATED_WITH")
    predicted_phenotypes = RelatedTo("Phenotype", "PREDICTED_FOR")
    functions = RelatedTo("Function", "HAS_FUNCTION")


class Phenotype(Model):
    __primarykey__ = "id"

    id = Property()
    name = Property()
    mondo = Property()

    similar = Related("Phenotype", "SIMILAR_TO")
    genes = RelatedFrom(Gene, "ASSOCIATED_WITH")
    predicted_genes = RelatedFrom(Gene, "PREDICTED_FOR")
    terms = RelatedTo("Term", "HAS_TERM")


class Term(Model):
    __primarykey__ = "id"

    id = Property()
    name = Property()

    parents = RelatedTo("Term", "IS_A")
    phenotypes = RelatedFrom(Phenotype, "HAS_TERM")


class Function(Model):
    __primarykey__ = "id"

    id = Property()
    name = Property()

    genes = RelatedFrom(Gene, "HAS_FUNCTION")


class GeneSet(Model):
    __primarykey__ = "name"

    name = Property()

    genes = RelatedTo(Gene, "CONTAINS")
    predicted_phenotypes = RelatedTo(Phenotype, "PREDICTED_FOR")


class Release(Model):
    __primarykey__ = "name"

    name = Property()
    date = Property()
    source = Property()
    checksum = Property()


class Network(Model):
    name = Property()
    kind = Property()
    release = Property()


class Run(Model):
    __primarykey__ = "id"

    id = Property()
    method = Property()
    parameters = Property()
    network = Property()
    release = Property()
    created = Property()
    status = Property()
