// Written by `npm run openapi` from the server's routes. Do not edit.
import type { CallOptions, Listing, Result, Route, Upload } from './types.js';

export interface paths {
    "/v1/reservations": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List reservations, newest first unless asked otherwise
         * @description Scopes: read, checkout, shop, warehouse, admin.
         */
        get: operations["listReservations"];
        put?: never;
        /**
         * Hold stock for a cart: all lines or none
         * @description Scopes: checkout, shop, admin.
         */
        post: operations["reserve"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/reservations/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Read a reservation
         * @description Scopes: read, checkout, shop, warehouse, admin.
         */
        get: operations["getReservation"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/reservations/{id}/lines": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /**
         * Replace a hold's cart
         * @description Scopes: checkout, shop, admin.
         */
        put: operations["changeLines"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/reservations/{id}/extend": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Move a hold's deadline
         * @description Scopes: checkout, shop, admin.
         */
        post: operations["extend"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/reservations/{id}/confirm": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Record payment, even a late one
         * @description Scopes: checkout, shop, admin.
         */
        post: operations["confirm"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/reservations/{id}/amend": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Change a paid order: all of the change or none
         * @description Scopes: checkout, shop, admin.
         */
        post: operations["amend"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/reservations/{id}/release": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Free units that have not shipped
         * @description Scopes: checkout, shop, warehouse, admin.
         */
        post: operations["release"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/reservations/{id}/fulfill": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Record a shipment
         * @description Scopes: shop, warehouse, admin.
         */
        post: operations["fulfill"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/reservations/{id}/unfulfill": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Undo a shipment that was recorded by mistake
         * @description Scopes: shop, warehouse, admin.
         */
        post: operations["unfulfill"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/reservations/{id}/returns": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Take back shipped units
         * @description Scopes: till, shop, warehouse, admin.
         */
        post: operations["returnGoods"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/availability": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * What is available of each SKU by itself
         * @description Scopes: read, checkout, till, shop, warehouse, admin.
         */
        get: operations["checkSkus"];
        put?: never;
        /**
         * What reserve would say; holds nothing
         * @description Scopes: read, checkout, till, shop, warehouse, admin.
         */
        post: operations["checkCart"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sales": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Record goods that were sold at a till, whatever the books say
         * @description Scopes: till, admin.
         */
        post: operations["sell"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/items/{sku}/stock": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * An item's stock by location and lot
         * @description Scopes: read, shop, warehouse, admin.
         */
        get: operations["getStock"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/stock": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * On hand, allocated and available, for many items at the locations named
         * @description Scopes: read, shop, warehouse, admin.
         */
        get: operations["getLevels"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/stock/adjustments": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Receive, count or write off: all lines or none
         * @description Scopes: shop, warehouse, admin.
         */
        post: operations["adjustStock"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/stock/transfers": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Move unallocated units to another location
         * @description Scopes: shop, warehouse, admin.
         */
        post: operations["transferStock"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/movements": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * The ledger, newest first
         * @description Scopes: read, warehouse, admin.
         */
        get: operations["listMovements"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/movements/summary": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Each item's opening stock, changes and closing stock in a period
         * @description Scopes: read, warehouse, admin.
         */
        get: operations["listSummary"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/audit": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Check every counter against the ledger and open allocations
         * @description Scopes: read, warehouse, admin.
         */
        get: operations["audit"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/lots": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List lots, earliest expiry first
         * @description Scopes: read, warehouse, admin.
         */
        get: operations["listLots"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/items/{sku}/lots/{lot}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /**
         * Make a lot before any of it arrives
         * @description Scopes: warehouse, admin.
         */
        put: operations["putLot"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        /**
         * Quarantine, recall, reinstate or redate a lot
         * @description Scopes: warehouse, admin.
         */
        patch: operations["editLot"];
        trace?: never;
    };
    "/v1/items/{sku}/lots/{lot}/rename": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Mend a lot's code, or merge it into another lot
         * @description Scopes: warehouse, admin.
         */
        post: operations["renameLot"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/items/{sku}/lots/{lot}/trace": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Every order that holds or has received the lot
         * @description Scopes: read, warehouse, admin.
         */
        get: operations["traceLot"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/items/{sku}/batches/{batch}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Read a batch of serial numbers
         * @description Scopes: read, warehouse, admin.
         */
        get: operations["getBatch"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        /**
         * Quarantine, recall or reinstate a batch of serial numbers
         * @description Scopes: warehouse, admin.
         */
        patch: operations["editBatch"];
        trace?: never;
    };
    "/v1/items/{sku}/batches/{batch}/trace": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Every order that holds or has received a serial number of the batch
         * @description Scopes: read, warehouse, admin.
         */
        get: operations["traceBatch"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/incoming": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Deliveries and transfers, newest first
         * @description Scopes: read, shop, warehouse, admin.
         */
        get: operations["listIncoming"];
        put?: never;
        /**
         * Expect a supplier's delivery, or send a transfer on its way
         * @description Scopes: warehouse, admin.
         */
        post: operations["addIncoming"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/incoming/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * A delivery or transfer
         * @description Scopes: read, shop, warehouse, admin.
         */
        get: operations["getIncoming"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        /**
         * Move the day on which it is expected
         * @description Scopes: warehouse, admin.
         */
        patch: operations["editIncoming"];
        trace?: never;
    };
    "/v1/incoming/{id}/receive": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Book in what has come, or all that is due
         * @description Scopes: warehouse, admin.
         */
        post: operations["receiveIncoming"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/incoming/{id}/cancel": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Stop waiting for the rest; units in transit go back or are written off
         * @description Scopes: warehouse, admin.
         */
        post: operations["cancelIncoming"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/items": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Search items, with their stock
         * @description Scopes: read, shop, warehouse, admin.
         */
        get: operations["listItems"];
        put?: never;
        /**
         * Create an item with the next free code
         * @description Scopes: shop, admin.
         */
        post: operations["createItem"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/items/{sku}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Read an item
         * @description Scopes: read, shop, warehouse, admin.
         */
        get: operations["getItem"];
        /**
         * Create an item, or change the fields given
         * @description Scopes: shop, admin.
         */
        put: operations["putItem"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/items/{sku}/rename": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Give an item another SKU; its stock, orders and history follow
         * @description Scopes: shop, admin.
         */
        post: operations["renameItem"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/items/{sku}/lease": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /**
         * Take or renew the sole right to count or edit an item
         * @description Scopes: warehouse, admin.
         */
        put: operations["takeLease"];
        post?: never;
        /**
         * End a lease
         * @description Scopes: warehouse, admin.
         */
        delete: operations["endLease"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/locations": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List locations
         * @description Scopes: read, shop, warehouse, admin.
         */
        get: operations["listLocations"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/locations/{code}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /**
         * Create a location, or change the fields given
         * @description Scopes: shop, admin.
         */
        put: operations["putLocation"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/clients": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List clients with their settings
         * @description Scopes: admin.
         */
        get: operations["listClients"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/clients/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /**
         * Change the settings given, for all of a client's keys
         * @description Scopes: admin.
         */
        put: operations["putClient"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/clients/{name}/expire-holds": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * End all of a client's unpaid holds
         * @description Scopes: admin.
         */
        post: operations["expireHolds"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/exports/stock.csv": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * On hand by location and lot, in a file that can be imported
         * @description Scopes: read, warehouse, admin.
         */
        get: operations["exportStock"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/exports/items.csv": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Every item's settings, in a file that can be imported
         * @description Scopes: read, warehouse, admin.
         */
        get: operations["exportItems"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/exports/movements.csv": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * The ledger, newest first
         * @description Scopes: read, warehouse, admin.
         */
        get: operations["exportMovements"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/exports/summary.csv": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Each item's opening stock, changes and closing stock in a period
         * @description Scopes: read, warehouse, admin.
         */
        get: operations["exportSummary"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/exports/trace.csv": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Every order that holds or has received a lot, or a batch of serial numbers
         * @description Scopes: read, warehouse, admin.
         */
        get: operations["exportTrace"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/imports": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List imports, newest first
         * @description Scopes: read, warehouse, admin.
         */
        get: operations["listImports"];
        put?: never;
        /**
         * Import a CSV, TSV or XLSX file of stock or items, or check one with a dry run
         * @description Scopes: warehouse, admin.
         */
        post: operations["createImport"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/imports/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * An import's progress
         * @description Scopes: read, warehouse, admin.
         */
        get: operations["getImport"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/imports/{id}/remarks": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * An import's notes or problems, row by row
         * @description Scopes: read, warehouse, admin.
         */
        get: operations["listImportRemarks"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/imports/{id}/rejected.csv": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * The rows that an import did not apply, ready to mend and send
         * @description Scopes: read, warehouse, admin.
         */
        get: operations["exportRejectedRows"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/webhooks": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List webhooks, with their backlogs
         * @description Scopes: admin.
         */
        get: operations["listWebhooks"];
        put?: never;
        /**
         * Send events to a URL from now on
         * @description Scopes: admin.
         */
        post: operations["createWebhook"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/webhooks/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Read a webhook
         * @description Scopes: admin.
         */
        get: operations["getWebhook"];
        put?: never;
        post?: never;
        /**
         * Delete a webhook and its deliveries
         * @description Scopes: admin.
         */
        delete: operations["deleteWebhook"];
        options?: never;
        head?: never;
        /**
         * Edit, pause or resume a webhook
         * @description Scopes: admin.
         */
        patch: operations["updateWebhook"];
        trace?: never;
    };
    "/v1/webhooks/{id}/rotate-secret": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Make a new signing secret
         * @description Scopes: admin.
         */
        post: operations["rotateWebhookSecret"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/webhooks/{id}/deliveries": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List a webhook's deliveries, newest first
         * @description Scopes: admin.
         */
        get: operations["listDeliveries"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/deliveries/{id}/retry": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Send a delivery again now
         * @description Scopes: admin.
         */
        post: operations["retryDelivery"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/webhooks/{id}/deliveries/retry": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Send all of a webhook's dead deliveries again
         * @description Scopes: admin.
         */
        post: operations["retryDeadDeliveries"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/webhooks/{id}/deliveries/discard": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Give up on a webhook's dead deliveries, so that they can be pruned
         * @description Scopes: admin.
         */
        post: operations["discardDeadDeliveries"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/events": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Follow every change, oldest first
         * @description Scopes: read, shop, warehouse, admin.
         */
        get: operations["listEvents"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/availability/changes": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Follow what is available: each SKU whose figure may have changed
         * @description Scopes: read, checkout, till, shop, warehouse, admin.
         */
        get: operations["listAvailabilityChanges"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/keys": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List the keys that work
         * @description Scopes: admin.
         */
        get: operations["listKeys"];
        put?: never;
        /**
         * Make an API key
         * @description Scopes: admin.
         */
        post: operations["createKey"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/keys/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /**
         * Revoke a key, in every process within 5 s
         * @description Scopes: admin.
         */
        delete: operations["revokeKey"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/session": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Who is calling
         * @description Scopes: read, shop, warehouse, admin.
         */
        get: operations["getSession"];
        put?: never;
        /**
         * Exchange the request's key for the console's cookie, which lasts 12 hours
         * @description Scopes: read, warehouse, admin.
         */
        post: operations["signIn"];
        /**
         * End the cookie's session
         * @description Scopes: read, warehouse, admin.
         */
        delete: operations["signOut"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/overview": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Holds, payments and expiries over time, and what needs attention
         * @description Scopes: read, warehouse, admin.
         */
        get: operations["getOverview"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/scan": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * The item, lot and expiry date that a barcode stands for, and whether it may be sold
         * @description Scopes: read, till, shop, warehouse, admin.
         */
        get: operations["scan"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/item-names": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * The names of up to 500 items
         * @description Scopes: read, warehouse, admin.
         */
        get: operations["nameItems"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/metrics": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Metrics for Prometheus
         * @description Scopes: read, warehouse, admin.
         */
        get: operations["getMetrics"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/healthz": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Whether the process is running */
        get: operations["checkHealth"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/readyz": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Whether PostgreSQL can be written to */
        get: operations["checkReady"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
}
export type webhooks = Record<string, never>;
export interface components {
    schemas: {
        Allocation: {
            sku: string;
            location: string;
            lot: string | null;
            expiresOn: string | null;
            /** @description Set aside here, including what has shipped. */
            quantity: number;
            fulfilled: number;
            returned: number;
        };
        ReservationLine: {
            sku: string;
            quantity: number;
            /** @description With allowPartial: what was asked for. */
            requested?: number;
            fulfilled: number;
            released: number;
            returned: number;
            /** @description Units that were allocated and then lost. */
            shortfall: number;
            /** @description Units accepted without stock. */
            backordered: number;
            /** @description When the missing units are due, if enough are. */
            expectedOn?: string;
            allocations: components["schemas"]["Allocation"][];
        };
        Reservation: {
            /** Format: uuid */
            id: string;
            reference: string | null;
            /** @enum {string} */
            status: "held" | "confirmed" | "fulfilled" | "released" | "expired";
            /** @description Rises when the cart changes or the order is amended. */
            version: number;
            /** @description Paid after the hold had expired. */
            late: boolean;
            /** @description A payment came after its stock had gone. */
            refundDue?: boolean;
            customer?: string;
            /** @description It was made at a till. */
            sale?: boolean;
            metadata: {
                [key: string]: unknown;
            };
            /** Format: date-time */
            createdAt: string;
            /** Format: date-time */
            expiresAt: string | null;
            lines: components["schemas"]["ReservationLine"][];
        };
        Line: {
            sku: string;
            quantity: number;
        };
        Reserve: {
            lines: components["schemas"]["Line"][];
            /** @description Use only these locations, in this order. */
            locations?: string[];
            /** @description Raises the items' own minimum. */
            minShelfLifeDays?: number;
            /** @description An opaque id, the same with every client. Items with `maxPerCustomer` need it. */
            customer?: string | null;
            /** @description Your order or cart number. Only one live reservation may have it. */
            reference?: string | null;
            /** @description How long the hold lasts unpaid; 30 minutes unless configured. */
            ttlSeconds?: number;
            /** @description Lower each line to what there is. */
            allowPartial?: boolean;
            /** @description It is `confirmed` at once. */
            paid?: boolean;
            /** @description Admin or shop only, for what was sold elsewhere: missing units become `shortfall`. */
            allowShort?: boolean;
            /** @description Admin only: the client that owns it. */
            client?: string;
            /** @description Admin only: ignore `maxPerReservation` and `maxPerCustomer`. */
            overrideLimits?: boolean;
            metadata?: {
                [key: string]: unknown;
            };
        };
        FieldError: {
            path: string;
            message: string;
        };
        Unavailable: {
            held: number;
            committed: number;
            expired: number;
            shortDated: number;
            /** @description In a quarantined or recalled lot, or at the quarantine location. */
            quarantined: number;
            /** @description At any other location that does not sell. */
            closed: number;
            /** @description On a transfer that has not been received. */
            inTransit: number;
            /** @description At a location that the request left out. */
            elsewhere: number;
            /** @description Free at a location that serves only orders which name it. */
            keptApart: number;
            /** @description The item is paused or retired. */
            offSale: number;
            /** @description Due to orders that a large change has still to move or cover. */
            owed: number;
            safetyStock: number;
        };
        Shortage: {
            sku: string;
            /** @description Where the request named one. */
            location?: string;
            lot?: string;
            /**
             * @description For an item that is not active.
             * @enum {string}
             */
            status?: "active" | "paused" | "retired";
            requested: number;
            available: number;
            /** @description Where the item's other units are. */
            unavailable: components["schemas"]["Unavailable"];
        };
        ImportRowRemark: {
            /** @enum {string} */
            code: "unreadable_file" | "wrong_encoding" | "several_sheets" | "unknown_columns" | "bad_mapping" | "rival_columns" | "row_numbers" | "unread_dates" | "unread_statuses" | "unread_counts" | "unread_locations" | "unread_lots" | "unread_directions" | "unread_settings" | "rows_differ" | "already_applied" | "shifted_row" | "bad_code" | "damaged_code" | "bad_quantity" | "ambiguous_number" | "bad_date" | "ambiguous_date" | "damaged_date" | "swapped_date" | "bad_time" | "unknown_status" | "no_sku" | "no_location" | "unknown_location" | "shared_count" | "maybe_total" | "maybe_uncounted" | "two_counts" | "two_dates" | "two_statuses" | "two_settings" | "bad_setting" | "barcode_in_use" | "unknown_sku" | "similar_sku" | "similar_lot" | "not_tracked" | "lot_required" | "undated_lot" | "other_date" | "unknown_lot" | "item_leased" | "insufficient_stock" | "quantity_exceeded" | "stale_count" | "refused" | "stopped" | "no_count" | "total_row" | "heading_row" | "negative_count" | "repeated_row" | "held_back" | "counted_since" | "not_for_sale" | "in_transit" | "net_figure" | "lot_withdrawn" | "still_withdrawn" | "lot_dated" | "left_out" | "emptied" | "setting_kept" | "stock_not_loaded" | "earlier_import" | "other";
            /** @description As a spreadsheet numbers it. */
            row: number | null;
            /** @description Its heading. */
            column: string | null;
            /** @description The cell, SKU or name concerned. */
            value: string | null;
            message: string;
        };
        ImportChoice: {
            /**
             * @description A query parameter of the import.
             * @enum {string}
             */
            option: "column" | "location" | "locationMap" | "statusMap" | "createItems" | "similarSkus" | "undatedLots" | "fillDown" | "dateFormat" | "dateCells" | "decimal" | "encoding" | "sheet" | "asOf" | "again";
            /** @description Added to those given, for `column`, `locationMap` and `statusMap`. */
            value: string;
        };
        ImportRemark: {
            /** @enum {string} */
            code: "unreadable_file" | "wrong_encoding" | "several_sheets" | "unknown_columns" | "bad_mapping" | "rival_columns" | "row_numbers" | "unread_dates" | "unread_statuses" | "unread_counts" | "unread_locations" | "unread_lots" | "unread_directions" | "unread_settings" | "rows_differ" | "already_applied" | "shifted_row" | "bad_code" | "damaged_code" | "bad_quantity" | "ambiguous_number" | "bad_date" | "ambiguous_date" | "damaged_date" | "swapped_date" | "bad_time" | "unknown_status" | "no_sku" | "no_location" | "unknown_location" | "shared_count" | "maybe_total" | "maybe_uncounted" | "two_counts" | "two_dates" | "two_statuses" | "two_settings" | "bad_setting" | "barcode_in_use" | "unknown_sku" | "similar_sku" | "similar_lot" | "not_tracked" | "lot_required" | "undated_lot" | "other_date" | "unknown_lot" | "item_leased" | "insufficient_stock" | "quantity_exceeded" | "stale_count" | "refused" | "stopped" | "no_count" | "total_row" | "heading_row" | "negative_count" | "repeated_row" | "held_back" | "counted_since" | "not_for_sale" | "in_transit" | "net_figure" | "lot_withdrawn" | "still_withdrawn" | "lot_dated" | "left_out" | "emptied" | "setting_kept" | "stock_not_loaded" | "earlier_import" | "other";
            /** @description As a spreadsheet numbers it. */
            row: number | null;
            /** @description Its heading. */
            column: string | null;
            /** @description The cell, SKU or name concerned. */
            value: string | null;
            message: string;
            /** @description How many rows or balances it concerns. */
            count: number;
            /** @description The first 5. */
            samples: components["schemas"]["ImportRowRemark"][];
            /** @description Each would settle it. None: mend the file. */
            choices: components["schemas"]["ImportChoice"][];
            /** @description False: it concerns the whole file, so `skipInvalid` does not help. */
            skippable: boolean;
        };
        Problem: {
            title: string;
            status: number;
            /** @enum {string} */
            code: "invalid_request" | "idempotency_key_required" | "unauthorized" | "forbidden" | "not_found" | "insufficient_stock" | "reservation_expired" | "reference_in_use" | "invalid_state" | "stale_count" | "stale_version" | "lot_not_sellable" | "item_leased" | "cursor_expired" | "too_large" | "unknown_sku" | "unknown_location" | "unknown_lot" | "lot_required" | "lot_mismatch" | "quantity_exceeded" | "customer_required" | "idempotency_key_reused" | "invalid_file" | "internal_error" | "overloaded" | "unavailable";
            detail: string;
            errors?: components["schemas"]["FieldError"][];
            shortages?: components["schemas"]["Shortage"][];
            /**
             * Format: uuid
             * @description With reference_in_use: the reservation that has it.
             */
            reservationId?: string;
            /** @description With invalid_file: one for each cause. */
            problems?: components["schemas"]["ImportRemark"][];
            problemCount?: number;
            sku?: string;
            /** @description With item_leased: who holds the lease. */
            owner?: string;
            /** @description With stale_version: the current one. */
            version?: number;
            /** @description With stale_count: the current figure. */
            onHand?: number;
        };
        Cart: {
            lines: components["schemas"]["Line"][];
            /** @description Admin only: ignore `maxPerReservation` and `maxPerCustomer`. */
            overrideLimits?: boolean;
        };
        Extend: {
            /** @description From now. */
            ttlSeconds: number;
        };
        Confirm: {
            /** @description The version of the cart that was paid for. */
            expectedVersion?: number;
            /** @description Admin only: ignore `maxPerReservation` and `maxPerCustomer`. */
            overrideLimits?: boolean;
        };
        AmendedLine: {
            sku: string;
            /** @description Including what has shipped. */
            quantity: number;
        };
        Amend: {
            /** @description The whole order as it should be. A line that is left out is released. */
            lines?: components["schemas"]["AmendedLine"][];
            /** @description What has not shipped moves to these. Null lifts the restriction. */
            locations?: string[] | null;
            /** @description The version that you read. */
            expectedVersion?: number;
            /** @description Also accept a `fulfilled` order, to add units to it. */
            reopen?: boolean;
            /** @description Admin or shop only, for what was sold elsewhere: missing units become `shortfall`. */
            allowShort?: boolean;
            /** @description Admin only: ignore `maxPerReservation` and `maxPerCustomer`. */
            overrideLimits?: boolean;
        };
        Release: {
            /** @description Left out: all that has not shipped. */
            lines?: components["schemas"]["Line"][];
            /** @description The version that you read. */
            expectedVersion?: number;
        };
        PickedLine: {
            sku: string;
            quantity: number;
            /** @description The lot or serial number, for tracked goods. */
            lot?: string | null;
            location?: string;
        };
        Fulfill: {
            /** @description What was picked. Left out: the whole order. */
            lines?: components["schemas"]["PickedLine"][];
            /** @description The parcel's number, kept in the ledger. */
            reference?: string | null;
            /** @description The version that you read. */
            expectedVersion?: number;
        };
        Unfulfill: {
            /** @description Left out: all that has shipped and was not returned. */
            lines?: components["schemas"]["PickedLine"][];
        };
        LotLine: {
            sku: string;
            quantity: number;
            /** @description The lot or serial number, for tracked goods. */
            lot?: string | null;
        };
        Return: {
            lines: components["schemas"]["LotLine"][];
            /** @description Left out: quarantine for tracked goods, and where they left for others. */
            location?: string;
            /** @description The return's number, kept in the ledger. */
            reference?: string | null;
            note?: string | null;
        };
        LineAvailability: {
            /** @description Further units that are due and will be sellable, including those that orders wait for. */
            incoming: number;
            /** @description When a new cart would get what is not in stock or, if all that is due is taken, when the last of it comes. */
            expectedOn: string | null;
            sku: string;
            requested: number;
            available: number;
            /** @description Further units that would be accepted as a backorder. */
            backorderable: number;
        };
        CartAvailability: {
            ok: boolean;
            /**
             * @description What reserve would answer.
             * @enum {string|null}
             */
            refusal: "insufficient_stock" | "quantity_exceeded" | "customer_required" | null;
            lines: components["schemas"]["LineAvailability"][];
        };
        CartWithTerms: {
            lines: components["schemas"]["Line"][];
            /** @description Use only these locations, in this order. */
            locations?: string[];
            /** @description Raises the items' own minimum. */
            minShelfLifeDays?: number;
            /** @description An opaque id, the same with every client. Items with `maxPerCustomer` need it. */
            customer?: string | null;
        };
        LocationAvailability: {
            location: string;
            /** @description For a cart that names only this location. */
            available: number;
        };
        SkuAvailability: {
            /** @description Further units that are due and will be sellable, including those that orders wait for. */
            incoming: number;
            /** @description When a new cart would get what is not in stock or, if all that is due is taken, when the last of it comes. */
            expectedOn: string | null;
            sku: string;
            /** @description Null for an unknown SKU. */
            available: number | null;
            /** @description With `byLocation`: those named, or else all that sell and that the key may name. */
            locations?: components["schemas"]["LocationAvailability"][];
        };
        SkusAvailability: {
            data: components["schemas"]["SkuAvailability"][];
        };
        SaleLine: {
            sku?: string;
            /** @description A GS1 barcode in place of `sku` and `lot`. If it stands for a case, the quantity is in cases. */
            barcode?: string;
            quantity: number;
            /** @description The lot or serial number, for tracked goods. */
            lot?: string | null;
        };
        Sale: {
            /** @description Where the till is. */
            location: string;
            lines: components["schemas"]["SaleLine"][];
            /** @description The receipt's number. It may repeat. */
            reference?: string | null;
            /** @description The sale counts against their limits. */
            customer?: string | null;
            /**
             * Format: date-time
             * @description When the goods left, for a sale that is sent late.
             */
            occurredAt?: string;
            metadata?: {
                [key: string]: unknown;
            };
        };
        Balance: {
            onHand: number;
            /** @description For unpaid holds. */
            held: number;
            /** @description For paid orders. */
            committed: number;
            location: string;
            lot: string | null;
            expiresOn: string | null;
            /** @enum {string} */
            status: "active" | "quarantined" | "recalled";
            available: number;
            /** @enum {string|null} */
            unsellableBecause: "expired" | "quarantined" | "closed" | "inTransit" | "shortDated" | null;
        };
        Stock: {
            onHand: number;
            /** @description For unpaid holds. */
            held: number;
            /** @description For paid orders. */
            committed: number;
            sku: string;
            /** @description Unallocated units that are expired, short-dated, quarantined, in transit or at a closed location. */
            unsellable: number;
            safetyStock: number;
            shortfall: number;
            backordered: number;
            /** @description Still due on deliveries and transfers. */
            incoming: number;
            /** @description When the first of them is. */
            expectedOn: string | null;
            available: number;
            unavailable: components["schemas"]["Unavailable"];
            /** @description The balances that are not empty, earliest expiry first. */
            lots: components["schemas"]["Balance"][];
            /** @description Set if there are more of `lots`. */
            nextCursor: string | null;
        };
        LocationLevel: {
            location: string;
            onHand: number;
            /** @description Held or committed. */
            allocated: number;
            /** @description To a cart that names only this location. */
            available: number;
        };
        ItemLevels: {
            sku: string;
            /** @enum {string} */
            tracking: "none" | "lot" | "serial";
            /** @description A kit's figures are those that its components make. */
            kit: boolean;
            /** @description To a cart that names all these locations. */
            available: number;
            /** @description What that cart may be promised beyond `available`. */
            backorderable: number;
            locations: components["schemas"]["LocationLevel"][];
        };
        Levels: {
            /** @description Unknown SKUs are left out. */
            data: components["schemas"]["ItemLevels"][];
        };
        AdjustedLine: {
            sku: string;
            location: string;
            lot: string | null;
            delta: number;
            onHand: number;
            /** @description A later count had already been recorded. */
            skipped?: boolean;
        };
        AffectedLine: {
            sku: string;
            /** @description Units that it would have from another lot or location. */
            moved: number;
            /** @description Units that it would lose. */
            short: number;
            /** @description Missing units that it would gain. */
            covered: number;
        };
        AffectedOrder: {
            /** Format: uuid */
            id: string;
            reference: string | null;
            /** @enum {string} */
            status: "held" | "confirmed" | "fulfilled" | "released" | "expired";
            lines: components["schemas"]["AffectedLine"][];
        };
        Preview: {
            /** @description Orders that would have units from another lot or location. */
            moved: number;
            /** @description Orders that would lose units. */
            short: number;
            /** @description Orders that would gain missing units. */
            covered: number;
            /** @description The first 100: those that would go short before others, and paid before unpaid. */
            orders: components["schemas"]["AffectedOrder"][];
            /** @description False if the change reaches more orders than a dry run follows. */
            complete: boolean;
        };
        Adjustment: {
            /** Format: uuid */
            id: string;
            lines: components["schemas"]["AdjustedLine"][];
            /** @description Only from a dry run. */
            preview?: components["schemas"]["Preview"];
        };
        AdjustmentLine: {
            sku?: string;
            /** @description A GS1 barcode in place of `sku`, `lot` and `expiresOn`. If it has a count, the figure is in packs. */
            barcode?: string;
            lot?: string | null;
            /** @description Of a serial number. */
            batch?: string | null;
            /** @description Required for a new lot; null if it has no expiry date. */
            expiresOn?: string | null;
            /** @description `main` unless given. */
            location?: string;
            delta?: number;
            /** @description A count, in place of `delta`. Needs `expected` or `asOf`. */
            setTo?: number;
            /** @description The on hand that you saw. Null overwrites. */
            expected?: number | null;
            /**
             * Format: date-time
             * @description When the count was true. Later movements are applied on top.
             */
            asOf?: string;
        };
        Adjust: {
            /** @description Your document number, kept in the ledger. */
            reference?: string | null;
            note?: string | null;
            /** @enum {string} */
            reason: "received" | "counted" | "damaged" | "expired" | "lost" | "found" | "correction";
            lines: components["schemas"]["AdjustmentLine"][];
        };
        Transfer: {
            /** Format: uuid */
            id: string;
            from: string;
            to: string;
            lines: components["schemas"]["LotLine"][];
            /** @description Only from a dry run. */
            preview?: components["schemas"]["Preview"];
        };
        TransferRequest: {
            /** @description Your document number, kept in the ledger. */
            reference?: string | null;
            note?: string | null;
            from: string;
            to: string;
            lines: components["schemas"]["LotLine"][];
            /** @description May take allocated units. Their orders go with them where their terms allow. */
            moveOrders?: boolean;
        };
        Movement: {
            id: number;
            /** Format: date-time */
            createdAt: string;
            /** @enum {string} */
            kind: "adjusted" | "counted" | "transferred" | "held" | "changed" | "confirmed" | "released" | "expired" | "displaced" | "reallocated" | "fulfilled" | "returned" | "lot_changed" | "merged" | "amended" | "unfulfilled";
            sku: string;
            location: string;
            lot: string | null;
            /** @description The change in on hand. */
            delta: number;
            heldDelta: number;
            committedDelta: number;
            /** @description The client that did it, or `system` for expiry. */
            client: string;
            /** Format: uuid */
            reservationId: string | null;
            /** @description The adjustment, transfer or import. */
            causeId: string | null;
            /** @enum {string|null} */
            reason: "received" | "counted" | "damaged" | "expired" | "lost" | "found" | "correction" | null;
            /** @description Its own, such as a parcel's, or else its order's. */
            reference: string | null;
            note: string | null;
            orderReference: string | null;
            /**
             * Format: date-time
             * @description When the goods left, for a sale that said so.
             */
            occurredAt: string | null;
        };
        SummaryChanges: {
            received: number;
            /** @description Less shipments that were undone. */
            shipped: number;
            returned: number;
            transferred: number;
            counted: number;
            damaged: number;
            expired: number;
            lost: number;
            found: number;
            correction: number;
        };
        Summary: {
            sku: string;
            /** @description On hand at `from`. */
            opening: number;
            /** @description Negative for what left. With `opening` they add up to `closing`. */
            changes: components["schemas"]["SummaryChanges"];
            /** @description On hand at `to`. */
            closing: number;
        };
        AuditProblem: {
            sku: string;
            location: string | null;
            lot: string | null;
            /** @enum {string} */
            counter: "onHand" | "held" | "committed" | "shortfall" | "backordered" | "incoming";
            recorded: number;
            expected: number;
            /** @enum {string} */
            against: "ledger" | "allocations" | "incoming" | "lots";
        };
        Audit: {
            ok: boolean;
            /** @description The first 1,000. */
            problems: components["schemas"]["AuditProblem"][];
        };
        ListedLot: {
            onHand: number;
            /** @description For unpaid holds. */
            held: number;
            /** @description For paid orders. */
            committed: number;
            sku: string;
            lot: string;
            /** @description Of a serial number that has one. */
            batch?: string;
            expiresOn: string | null;
            /** @enum {string} */
            status: "active" | "quarantined" | "recalled";
            note: string | null;
            /** @description Until its date, by the day where it is kept. Negative once it has expired. */
            daysLeft: number | null;
        };
        Lot: {
            onHand: number;
            /** @description For unpaid holds. */
            held: number;
            /** @description For paid orders. */
            committed: number;
            sku: string;
            lot: string;
            /** @description Of a serial number that has one. */
            batch?: string;
            expiresOn: string | null;
            /** @enum {string} */
            status: "active" | "quarantined" | "recalled";
            note: string | null;
            /** @description After a large change, which is already in force: the orders that are still to be moved. */
            remaining?: number;
        };
        NewLot: {
            /** @description Null if it has no expiry date. */
            expiresOn: string | null;
            /** @enum {string} */
            status?: "active" | "quarantined" | "recalled";
            note?: string;
            /** @description Of a serial number. */
            batch?: string;
        };
        EditedLot: {
            onHand: number;
            /** @description For unpaid holds. */
            held: number;
            /** @description For paid orders. */
            committed: number;
            sku: string;
            lot: string;
            /** @description Of a serial number that has one. */
            batch?: string;
            expiresOn: string | null;
            /** @enum {string} */
            status: "active" | "quarantined" | "recalled";
            note: string | null;
            /** @description After a large change, which is already in force: the orders that are still to be moved. */
            remaining?: number;
            /** @description Only from a dry run. */
            preview?: components["schemas"]["Preview"];
        };
        LotEdit: {
            /** @enum {string} */
            status?: "active" | "quarantined" | "recalled";
            expiresOn?: string | null;
            note?: string | null;
            /** @description Of a serial number. */
            batch?: string | null;
        };
        LotRename: {
            to: string;
            /** @description Needed if `to` exists: the two become one lot. */
            merge?: boolean;
        };
        Trace: {
            /** Format: uuid */
            reservationId: string;
            reference: string | null;
            /** @enum {string} */
            status: "held" | "confirmed" | "fulfilled" | "released" | "expired";
            /** @description Of this lot or batch, set aside or shipped. */
            quantity: number;
            fulfilled: number;
            returned: number;
        };
        Batch: {
            sku: string;
            batch: string;
            /** @enum {string} */
            status: "active" | "quarantined" | "recalled";
            note: string | null;
            /** @description Its serial numbers, on hand or not. */
            serials: number;
            onHand: number;
            /** @description The item's serial numbers that have no batch, and so may be of this one. */
            serialsWithoutBatch: number;
            /** @description After a large change, which is already in force: the orders that are still to be moved. */
            remaining?: number;
            /** @description Only from a dry run. */
            preview?: components["schemas"]["Preview"];
        };
        BatchEdit: {
            /** @enum {string} */
            status: "active" | "quarantined" | "recalled";
            note?: string;
            /** @description Makes a new batch though it looks like a known one. */
            distinct?: boolean;
        };
        IncomingLine: {
            sku: string;
            lot?: string;
            quantity: number;
            /** @description More than `quantity` if a supplier sent more. */
            received: number;
        };
        Incoming: {
            /** Format: uuid */
            id: string;
            /** @enum {string} */
            status: "open" | "received" | "cancelled";
            /** @description Null for a supplier's delivery. */
            from: string | null;
            to: string;
            expectedOn: string;
            reference: string | null;
            presell: boolean;
            /** @description What was in transit when it was cancelled was written off. */
            lost: boolean;
            /** @description Who made it. */
            client: string;
            /** Format: date-time */
            createdAt: string;
            lines: components["schemas"]["IncomingLine"][];
        };
        NewIncoming: {
            /** @description `main` unless given. */
            to?: string;
            /** @description Makes it a transfer, whose units leave this location now. */
            from?: string | null;
            expectedOn: string;
            /** @description Your document number, kept in the ledger. */
            reference?: string | null;
            /** @description Carts may take what is due as backorders. */
            presell?: boolean;
            lines: components["schemas"]["LotLine"][];
        };
        EditedIncoming: {
            /** Format: uuid */
            id: string;
            /** @enum {string} */
            status: "open" | "received" | "cancelled";
            /** @description Null for a supplier's delivery. */
            from: string | null;
            to: string;
            expectedOn: string;
            reference: string | null;
            presell: boolean;
            /** @description What was in transit when it was cancelled was written off. */
            lost: boolean;
            /** @description Who made it. */
            client: string;
            /** Format: date-time */
            createdAt: string;
            lines: components["schemas"]["IncomingLine"][];
            /** @description Only from a dry run. */
            preview?: components["schemas"]["Preview"];
        };
        IncomingEdit: {
            expectedOn: string;
        };
        ReceiptLine: {
            sku?: string;
            /** @description A GS1 barcode in place of `sku`, `lot` and `expiresOn`. If it has a count, the figure is in packs. */
            barcode?: string;
            lot?: string | null;
            /** @description Of a serial number. */
            batch?: string | null;
            /** @description Required for a new lot; null if it has no expiry date. */
            expiresOn?: string | null;
            /** @description Its destination unless given. */
            location?: string;
            /** @description How many came. */
            delta?: number;
            /** @description The same as `delta`. Send one of them. */
            quantity?: number;
        };
        Receipt: {
            /** @description All that is due, unless given. */
            lines?: components["schemas"]["ReceiptLine"][];
        };
        CancelIncoming: {
            /** @description Write off what is in transit, and do not send it back. */
            lost?: boolean;
        };
        CustomerLimit: {
            quantity: number;
            days: number;
        };
        Barcode: {
            gtin: string;
            /** @description Units in the pack that bears it. */
            quantity: number;
        };
        Component: {
            sku: string;
            quantity: number;
        };
        LeaseHolder: {
            owner: string;
            /** Format: date-time */
            expiresAt: string;
        };
        StockTotals: {
            onHand: number;
            /** @description For unpaid holds. */
            held: number;
            /** @description For paid orders. */
            committed: number;
            sku: string;
            /** @description Unallocated units that are expired, short-dated, quarantined, in transit or at a closed location. */
            unsellable: number;
            safetyStock: number;
            shortfall: number;
            backordered: number;
            /** @description Still due on deliveries and transfers. */
            incoming: number;
            /** @description When the first of them is. */
            expectedOn: string | null;
            available: number;
            unavailable: components["schemas"]["Unavailable"];
        };
        ListedItem: {
            sku: string;
            /** @enum {string} */
            status: "active" | "paused" | "retired";
            maxPerCustomer: components["schemas"]["CustomerLimit"] | null;
            name: string | null;
            /** @enum {string} */
            tracking: "none" | "lot" | "serial";
            gtin: string | null;
            barcodes: components["schemas"]["Barcode"][];
            minShelfLifeDays: number;
            safetyStock: number;
            lowStockThreshold: number | null;
            backorderLimit: number;
            maxPerReservation: number | null;
            components: components["schemas"]["Component"][] | null;
            lease: components["schemas"]["LeaseHolder"] | null;
            stock: components["schemas"]["StockTotals"];
        };
        Item: {
            sku: string;
            /** @enum {string} */
            status: "active" | "paused" | "retired";
            maxPerCustomer: components["schemas"]["CustomerLimit"] | null;
            name: string | null;
            /** @enum {string} */
            tracking: "none" | "lot" | "serial";
            gtin: string | null;
            barcodes: components["schemas"]["Barcode"][];
            minShelfLifeDays: number;
            safetyStock: number;
            lowStockThreshold: number | null;
            backorderLimit: number;
            maxPerReservation: number | null;
            components: components["schemas"]["Component"][] | null;
            lease: components["schemas"]["LeaseHolder"] | null;
        };
        ItemEdit: {
            /**
             * @description Only an active item is for sale.
             * @enum {string}
             */
            status?: "active" | "paused" | "retired";
            /** @description The most that one `customer` may have in so many days. */
            maxPerCustomer?: components["schemas"]["CustomerLimit"] | null;
            name?: string | null;
            /**
             * @description Can change only while the item has no stock.
             * @enum {string}
             */
            tracking?: "none" | "lot" | "serial";
            gtin?: string | null;
            /** @description All its further barcodes, such as a case's. */
            barcodes?: components["schemas"]["Barcode"][] | null;
            minShelfLifeDays?: number;
            /** @description Kept from new carts. */
            safetyStock?: number;
            /** @description `stock.low` is sent when available falls to this. */
            lowStockThreshold?: number | null;
            /** @description Units that may be promised without stock, over all reservations. */
            backorderLimit?: number;
            maxPerReservation?: number | null;
            /** @description Makes the item a kit. */
            components?: components["schemas"]["Component"][] | null;
        };
        ItemRename: {
            /** @description A SKU that no item has. */
            to: string;
        };
        Lease: {
            owner: string;
            /** Format: date-time */
            expiresAt: string;
            token: string;
        };
        LeaseRequest: {
            /** @description 300 unless given. */
            ttlSeconds?: number;
            /** @description How long to wait for someone else's lease to end. */
            waitSeconds?: number;
            /** @description Who is counting; the key's client unless given. */
            owner?: string;
        };
        Location: {
            code: string;
            name: string | null;
            timeZone: string;
            priority: number;
            sellable: boolean;
            onlyWhenNamed: boolean;
        };
        EditedLocation: {
            code: string;
            name: string | null;
            timeZone: string;
            priority: number;
            sellable: boolean;
            onlyWhenNamed: boolean;
            /** @description Only from a dry run. */
            preview?: components["schemas"]["Preview"];
            /** @description After a large change, which is already in force: the orders that are still to be moved. */
            remaining?: number;
        };
        LocationEdit: {
            name?: string | null;
            /** @description An IANA name. Lots there expire at its midnight. For a new location, that of `main` unless given. */
            timeZone?: string;
            /** @description Lowest first. For a new location, 100 unless given; `main` starts at 0. */
            priority?: number;
            sellable?: boolean;
            /** @description It serves only orders whose `locations` name it. */
            onlyWhenNamed?: boolean;
        };
        Client: {
            name: string;
            locations: string[] | null;
            maxHoldSeconds: number | null;
        };
        ClientEdit: {
            /** @description The only ones where its keys see, sell and change stock. Null lifts the limit. */
            locations?: string[] | null;
            /** @description The longest that one of its holds may last. Null lifts the limit. */
            maxHoldSeconds?: number | null;
        };
        ExpiredHolds: {
            /** @description Holds that this call ended. */
            expired: number;
        };
        ImportColumn: {
            heading: string;
            /**
             * @description Null: the column is ignored.
             * @enum {string|null}
             */
            field: "sku" | "name" | "location" | "bin" | "lot" | "batch" | "expires_on" | "status" | "on_hand" | "available" | "uncommitted" | "unavailable" | "committed" | "difference" | "as_of" | "tracking" | "gtin" | "barcodes" | "min_shelf_life_days" | "safety_stock" | "low_stock_threshold" | "backorder_limit" | "max_per_reservation" | "max_per_customer" | "max_per_customer_days" | "components" | null;
            /** @description The location that the column counts, as it names it. */
            location: string | null;
            /** @description Its first different values. */
            samples: string[];
        };
        ImportLocation: {
            /** @description As the file spells it. */
            name: string;
            /** @description Null: unknown; map it with `locationMap`. */
            code: string | null;
        };
        ImportSummary: {
            newItems: number;
            /** @description With `mode=items`, where `unchanged` counts items too. */
            changedItems?: number;
            newLots: number;
            /** @description Balances whose on hand rises. */
            increased: number;
            decreased: number;
            unchanged: number;
            /** @description Stocked balances at the file's locations that it leaves out. */
            missing: number;
            unitsAdded: number;
            unitsRemoved: number;
        };
        ImportChange: {
            /** @description Null: the file leaves the balance out. */
            row: number | null;
            sku: string;
            location: string;
            lot: string | null;
            /** @description As read from the file. */
            expiresOn: string | null;
            before: number;
            after: number;
        };
        ImportItemChange: {
            row: number;
            sku: string;
            /** @enum {string} */
            field: "sku" | "name" | "status" | "tracking" | "gtin" | "barcodes" | "min_shelf_life_days" | "safety_stock" | "low_stock_threshold" | "backorder_limit" | "max_per_reservation" | "max_per_customer" | "max_per_customer_days" | "components";
            /** @description As `items.csv` writes it. */
            before: string;
            after: string;
        };
        Import: {
            /**
             * Format: uuid
             * @description A dry run is not stored, so its id cannot be looked up.
             */
            id: string;
            /**
             * @description A dry run is `checked`, or `invalid` if the import would be refused.
             * @enum {string}
             */
            status: "checked" | "invalid" | "queued" | "running" | "completed" | "failed";
            /** @enum {string} */
            mode: "set" | "add" | "items";
            client: string;
            reference: string | null;
            fileName: string | null;
            /** Format: date-time */
            createdAt: string;
            /** Format: date-time */
            finishedAt: string | null;
            /** @description Below the headings, empty ones aside. */
            rows: number;
            /** @description Rows applied so far. */
            applied: number;
            skipped: number;
            /** @description Skipped rows that can be mended: `rejected.csv` holds them. */
            rejected: number;
            percent: number;
            noteCount: number;
            problemCount: number;
            /** @description One for each cause. */
            notes: components["schemas"]["ImportRemark"][];
            /** @description One for each cause. */
            problems: components["schemas"]["ImportRemark"][];
            /** @enum {string} */
            format: "csv" | "xlsx";
            sheet: string | null;
            headerRow: number;
            columns: components["schemas"]["ImportColumn"][];
            locations: components["schemas"]["ImportLocation"][];
            /** @description As things stood when the file was checked. */
            summary: components["schemas"]["ImportSummary"];
            /** @description The first 100. */
            changes: components["schemas"]["ImportChange"][];
            /** @description With `mode=items`: the first 100. */
            itemChanges?: components["schemas"]["ImportItemChange"][];
        };
        ImportProgress: {
            /**
             * Format: uuid
             * @description A dry run is not stored, so its id cannot be looked up.
             */
            id: string;
            /**
             * @description A dry run is `checked`, or `invalid` if the import would be refused.
             * @enum {string}
             */
            status: "checked" | "invalid" | "queued" | "running" | "completed" | "failed";
            /** @enum {string} */
            mode: "set" | "add" | "items";
            client: string;
            reference: string | null;
            fileName: string | null;
            /** Format: date-time */
            createdAt: string;
            /** Format: date-time */
            finishedAt: string | null;
            /** @description Below the headings, empty ones aside. */
            rows: number;
            /** @description Rows applied so far. */
            applied: number;
            skipped: number;
            /** @description Skipped rows that can be mended: `rejected.csv` holds them. */
            rejected: number;
            percent: number;
            noteCount: number;
            problemCount: number;
        };
        WebhookWithSecret: {
            /** Format: uuid */
            id: string;
            url: string;
            types: ("reservation.held" | "reservation.changed" | "reservation.extended" | "reservation.confirmed" | "reservation.released" | "reservation.expired" | "reservation.fulfilled" | "reservation.returned" | "reservation.amended" | "reservation.unfulfilled" | "reservation.reallocated" | "reservation.short" | "reservation.covered" | "stock.adjusted" | "stock.low" | "stock.out" | "stock.back" | "lot.expiring" | "lot.expired" | "lot.quarantined" | "lot.recalled" | "lot.changed" | "lot.sold_unsellable" | "batch.quarantined" | "batch.recalled" | "batch.changed" | "incoming.created" | "incoming.changed" | "incoming.received" | "incoming.cancelled" | "item.changed" | "location.changed" | "client.changed" | "reservation.*" | "stock.*" | "lot.*" | "batch.*" | "incoming.*" | "item.*" | "location.*" | "client.*")[] | null;
            description: string | null;
            enabled: boolean;
            /** Format: date-time */
            createdAt: string;
            /** @description Deliveries still to be made. Counting stops at 100000. */
            pending: number;
            /** @description Deliveries that ran out of retries. Counting stops at 100000. */
            dead: number;
            /** @description Events that waited so long, as in a pause, that they were pruned unsent. */
            missed: number;
            /** Format: date-time */
            lastDeliveredAt: string | null;
            /**
             * Format: date-time
             * @description Set while no attempt succeeds.
             */
            failingSince: string | null;
            /** @description Set while no attempt succeeds. */
            lastError: string | null;
            /**
             * Format: date-time
             * @description Set while an old secret still signs.
             */
            previousSecretExpiresAt: string | null;
            /** @description Shown once. Null in a replay. */
            secret: string | null;
        };
        NewWebhook: {
            /** @description Null for every type. */
            types?: ("reservation.held" | "reservation.changed" | "reservation.extended" | "reservation.confirmed" | "reservation.released" | "reservation.expired" | "reservation.fulfilled" | "reservation.returned" | "reservation.amended" | "reservation.unfulfilled" | "reservation.reallocated" | "reservation.short" | "reservation.covered" | "stock.adjusted" | "stock.low" | "stock.out" | "stock.back" | "lot.expiring" | "lot.expired" | "lot.quarantined" | "lot.recalled" | "lot.changed" | "lot.sold_unsellable" | "batch.quarantined" | "batch.recalled" | "batch.changed" | "incoming.created" | "incoming.changed" | "incoming.received" | "incoming.cancelled" | "item.changed" | "location.changed" | "client.changed" | "reservation.*" | "stock.*" | "lot.*" | "batch.*" | "incoming.*" | "item.*" | "location.*" | "client.*")[] | null;
            description?: string | null;
            /** @description While false, nothing is sent and its events wait. An answer of 410 sets it to false. */
            enabled?: boolean;
            url: string;
        };
        Webhook: {
            /** Format: uuid */
            id: string;
            url: string;
            types: ("reservation.held" | "reservation.changed" | "reservation.extended" | "reservation.confirmed" | "reservation.released" | "reservation.expired" | "reservation.fulfilled" | "reservation.returned" | "reservation.amended" | "reservation.unfulfilled" | "reservation.reallocated" | "reservation.short" | "reservation.covered" | "stock.adjusted" | "stock.low" | "stock.out" | "stock.back" | "lot.expiring" | "lot.expired" | "lot.quarantined" | "lot.recalled" | "lot.changed" | "lot.sold_unsellable" | "batch.quarantined" | "batch.recalled" | "batch.changed" | "incoming.created" | "incoming.changed" | "incoming.received" | "incoming.cancelled" | "item.changed" | "location.changed" | "client.changed" | "reservation.*" | "stock.*" | "lot.*" | "batch.*" | "incoming.*" | "item.*" | "location.*" | "client.*")[] | null;
            description: string | null;
            enabled: boolean;
            /** Format: date-time */
            createdAt: string;
            /** @description Deliveries still to be made. Counting stops at 100000. */
            pending: number;
            /** @description Deliveries that ran out of retries. Counting stops at 100000. */
            dead: number;
            /** @description Events that waited so long, as in a pause, that they were pruned unsent. */
            missed: number;
            /** Format: date-time */
            lastDeliveredAt: string | null;
            /**
             * Format: date-time
             * @description Set while no attempt succeeds.
             */
            failingSince: string | null;
            /** @description Set while no attempt succeeds. */
            lastError: string | null;
            /**
             * Format: date-time
             * @description Set while an old secret still signs.
             */
            previousSecretExpiresAt: string | null;
        };
        WebhookChanges: {
            /** @description Null for every type. */
            types?: ("reservation.held" | "reservation.changed" | "reservation.extended" | "reservation.confirmed" | "reservation.released" | "reservation.expired" | "reservation.fulfilled" | "reservation.returned" | "reservation.amended" | "reservation.unfulfilled" | "reservation.reallocated" | "reservation.short" | "reservation.covered" | "stock.adjusted" | "stock.low" | "stock.out" | "stock.back" | "lot.expiring" | "lot.expired" | "lot.quarantined" | "lot.recalled" | "lot.changed" | "lot.sold_unsellable" | "batch.quarantined" | "batch.recalled" | "batch.changed" | "incoming.created" | "incoming.changed" | "incoming.received" | "incoming.cancelled" | "item.changed" | "location.changed" | "client.changed" | "reservation.*" | "stock.*" | "lot.*" | "batch.*" | "incoming.*" | "item.*" | "location.*" | "client.*")[] | null;
            description?: string | null;
            /** @description While false, nothing is sent and its events wait. An answer of 410 sets it to false. */
            enabled?: boolean;
            url?: string;
        };
        SecretRotation: {
            /**
             * @description How long deliveries are signed with the old secret as well.
             * @default 86400
             */
            overlapSeconds?: number;
        };
        Delivery: {
            id: string;
            /** Format: uuid */
            webhookId: string;
            eventId: string;
            /** @enum {string} */
            type: "reservation.held" | "reservation.changed" | "reservation.extended" | "reservation.confirmed" | "reservation.released" | "reservation.expired" | "reservation.fulfilled" | "reservation.returned" | "reservation.amended" | "reservation.unfulfilled" | "reservation.reallocated" | "reservation.short" | "reservation.covered" | "stock.adjusted" | "stock.low" | "stock.out" | "stock.back" | "lot.expiring" | "lot.expired" | "lot.quarantined" | "lot.recalled" | "lot.changed" | "lot.sold_unsellable" | "batch.quarantined" | "batch.recalled" | "batch.changed" | "incoming.created" | "incoming.changed" | "incoming.received" | "incoming.cancelled" | "item.changed" | "location.changed" | "client.changed";
            /**
             * Format: date-time
             * @description The event's time.
             */
            createdAt: string;
            /** @enum {string} */
            status: "pending" | "delivered" | "dead" | "discarded";
            attempts: number;
            /** Format: date-time */
            lastAttemptAt: string | null;
            /**
             * Format: date-time
             * @description The earliest time of the next attempt.
             */
            nextAttemptAt: string | null;
            /** @description The last answer's HTTP status. */
            lastStatus: number | null;
            lastError: string | null;
        };
        DeliveryCount: {
            /** @description How many dead deliveries this changed. */
            count: number;
        };
        Event: {
            /** @description A decimal number that rises in the order in which changes were committed. */
            id: string;
            /** @enum {string} */
            type: "reservation.held" | "reservation.changed" | "reservation.extended" | "reservation.confirmed" | "reservation.released" | "reservation.expired" | "reservation.fulfilled" | "reservation.returned" | "reservation.amended" | "reservation.unfulfilled" | "reservation.reallocated" | "reservation.short" | "reservation.covered" | "stock.adjusted" | "stock.low" | "stock.out" | "stock.back" | "lot.expiring" | "lot.expired" | "lot.quarantined" | "lot.recalled" | "lot.changed" | "lot.sold_unsellable" | "batch.quarantined" | "batch.recalled" | "batch.changed" | "incoming.created" | "incoming.changed" | "incoming.received" | "incoming.cancelled" | "item.changed" | "location.changed" | "client.changed";
            /** Format: date-time */
            createdAt: string;
            data: {
                [key: string]: unknown;
            };
        };
        EventPage: {
            /** @description Always present: keep it, and ask again with it. */
            nextCursor: string;
            /** @description Whether to ask again at once. A page may be short, or empty, and still have more. */
            hasMore: boolean;
            data: components["schemas"]["Event"][];
        };
        ChangedFigure: {
            sku: string;
            /** @description As it is now. Null for a SKU that was renamed. */
            available: number | null;
        };
        ChangesPage: {
            /** @description Always present: keep it, and ask again with it. */
            nextCursor: string;
            /** @description Whether to ask again at once. A page may be short, or empty, and still have more. */
            hasMore: boolean;
            data: components["schemas"]["ChangedFigure"][];
        };
        CreatedKey: {
            /** Format: uuid */
            id: string;
            client: string;
            /** @enum {string} */
            scope: "read" | "checkout" | "till" | "shop" | "warehouse" | "admin";
            /** @description The secret's last characters. */
            hint: string;
            /** Format: date-time */
            createdAt: string;
            /** @description Shown once. Null in a replay, since it is not stored. */
            secret: string | null;
        };
        NewKey: {
            /** @description Keys of one client share its reservations and idempotency keys. */
            client: string;
            /** @enum {string} */
            scope: "read" | "checkout" | "till" | "shop" | "warehouse" | "admin";
        };
        Key: {
            /** Format: uuid */
            id: string;
            client: string;
            /** @enum {string} */
            scope: "read" | "checkout" | "till" | "shop" | "warehouse" | "admin";
            /** @description The secret's last characters. */
            hint: string;
            /** Format: date-time */
            createdAt: string;
        };
        Session: {
            client: string;
            /** @enum {string} */
            scope: "read" | "checkout" | "till" | "shop" | "warehouse" | "admin";
            /**
             * Format: uuid
             * @description The key behind the cookie, if it is a listed one.
             */
            keyId: string | null;
            /**
             * Format: date-time
             * @description The clock by which deadlines are judged.
             */
            now: string;
        };
        Activity: {
            /** Format: date-time */
            from: string;
            held: number;
            confirmed: number;
            expired: number;
        };
        OverviewCounts: {
            /** @description Unpaid, and not yet expired. */
            holds: number;
            /** @description Paid, with units left to ship. */
            toShip: number;
            lowItems: number;
            outItems: number;
            /** @description Items that owe units to orders. */
            shortItems: number;
            /** @description Items with units at the quarantine location, such as returns. */
            quarantineItems: number;
            /** @description As `GET /v1/lots?shortDated=true` lists them. */
            shortDatedLots: number;
        };
        UnitsByExpiry: {
            expired: number;
            /** @description From today to 30 days on. */
            within30: number;
            /** @description 31 to 90 days on. */
            within90: number;
            /** @description 91 to 180 days on. */
            within180: number;
            /** @description 181 to 365 days on. */
            within365: number;
            later: number;
        };
        Overview: {
            /** @description Equal spans of the period, oldest first. */
            activity: components["schemas"]["Activity"][];
            /** @description False while some events are still to be counted by a worker. */
            activityComplete: boolean;
            /** @description Each stops at 10000. */
            counts: components["schemas"]["OverviewCounts"];
            /** @description On hand in lots that have a date. */
            unitsByExpiry: components["schemas"]["UnitsByExpiry"];
        };
        Scan: {
            sku: string;
            name: string | null;
            /** @enum {string} */
            tracking: "none" | "lot" | "serial";
            /** @description The lot or serial number, if the item is tracked. */
            lot: string | null;
            /** @description A serial number's batch, if the barcode has one. */
            batch: string | null;
            expiresOn: string | null;
            /** @description Units in the pack: the barcode's count, or 1. */
            quantity: number;
            /**
             * @description The lot's, if it is known.
             * @enum {string|null}
             */
            status: "active" | "quarantined" | "recalled" | null;
            /**
             * @description Why a till should not hand the pack over. A recalled lot is `quarantined` here.
             * @enum {string|null}
             */
            unsellableBecause: "expired" | "quarantined" | "shortDated" | "unknownLot" | "offSale" | null;
        };
        ItemName: {
            sku: string;
            name: string | null;
        };
        ItemNames: {
            /** @description Unknown SKUs are left out. */
            data: components["schemas"]["ItemName"][];
        };
        Health: {
            /** @enum {string} */
            status: "ok";
        };
    };
    responses: never;
    parameters: never;
    requestBodies: never;
    headers: never;
    pathItems: never;
}
export type $defs = Record<string, never>;
export interface operations {
    listReservations: {
        parameters: {
            query?: {
                /** @description The `nextCursor` of the page before. */
                cursor?: string;
                limit?: number;
                id?: string[];
                reference?: string;
                status?: "held" | "confirmed" | "fulfilled" | "released" | "expired";
                sku?: string;
                location?: string;
                client?: string;
                customer?: string;
                /** @description Whether it is missing units, as `shortfall` or `backordered`. */
                short?: boolean;
                /** @description Part of a reference or an id, in any letter case. */
                q?: string;
                first?: "newest" | "oldest";
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        data: components["schemas"]["Reservation"][];
                        nextCursor: string | null;
                    };
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    reserve: {
        parameters: {
            query?: never;
            header: {
                /**
                 * @description Makes a retry safe. Required wherever a repeat would act twice.
                 * @example new-at-each-try
                 */
                "Idempotency-Key": string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "lines": [
                 *         {
                 *           "sku": "MUG",
                 *           "quantity": 1
                 *         }
                 *       ]
                 *     }
                 */
                "application/json": components["schemas"]["Reserve"];
            };
        };
        responses: {
            /** @description Success */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Reservation"];
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getReservation: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Reservation"];
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    changeLines: {
        parameters: {
            query?: never;
            header?: {
                /**
                 * @description Makes a retry safe. Required wherever a repeat would act twice.
                 * @example new-at-each-try
                 */
                "Idempotency-Key"?: string;
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "lines": [
                 *         {
                 *           "sku": "MUG",
                 *           "quantity": 1
                 *         }
                 *       ]
                 *     }
                 */
                "application/json": components["schemas"]["Cart"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Reservation"];
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    extend: {
        parameters: {
            query?: never;
            header?: {
                /**
                 * @description Makes a retry safe. Required wherever a repeat would act twice.
                 * @example new-at-each-try
                 */
                "Idempotency-Key"?: string;
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "ttlSeconds": 3600
                 *     }
                 */
                "application/json": components["schemas"]["Extend"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Reservation"];
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    confirm: {
        parameters: {
            query?: never;
            header?: {
                /**
                 * @description Makes a retry safe. Required wherever a repeat would act twice.
                 * @example new-at-each-try
                 */
                "Idempotency-Key"?: string;
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                /** @example {} */
                "application/json": components["schemas"]["Confirm"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Reservation"];
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    amend: {
        parameters: {
            query?: never;
            header?: {
                /**
                 * @description Makes a retry safe. Required wherever a repeat would act twice.
                 * @example new-at-each-try
                 */
                "Idempotency-Key"?: string;
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                /** @example {} */
                "application/json": components["schemas"]["Amend"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Reservation"];
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    release: {
        parameters: {
            query?: never;
            header?: {
                /**
                 * @description Makes a retry safe. Required wherever a repeat would act twice.
                 * @example new-at-each-try
                 */
                "Idempotency-Key"?: string;
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                /** @example {} */
                "application/json": components["schemas"]["Release"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Reservation"];
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    fulfill: {
        parameters: {
            query?: never;
            header?: {
                /**
                 * @description Makes a retry safe. Required wherever a repeat would act twice.
                 * @example new-at-each-try
                 */
                "Idempotency-Key"?: string;
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                /** @example {} */
                "application/json": components["schemas"]["Fulfill"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Reservation"];
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    unfulfill: {
        parameters: {
            query?: never;
            header?: {
                /**
                 * @description Makes a retry safe. Required wherever a repeat would act twice.
                 * @example new-at-each-try
                 */
                "Idempotency-Key"?: string;
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                /** @example {} */
                "application/json": components["schemas"]["Unfulfill"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Reservation"];
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    returnGoods: {
        parameters: {
            query?: never;
            header: {
                /**
                 * @description Makes a retry safe. Required wherever a repeat would act twice.
                 * @example new-at-each-try
                 */
                "Idempotency-Key": string;
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "lines": [
                 *         {
                 *           "sku": "MUG",
                 *           "quantity": 1
                 *         }
                 *       ]
                 *     }
                 */
                "application/json": components["schemas"]["Return"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Reservation"];
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    checkSkus: {
        parameters: {
            query: {
                /**
                 * @example [
                 *       "MUG"
                 *     ]
                 */
                sku: string[];
                /** @description As for a cart that names these locations. */
                location?: string[];
                /** @description Also give the figure of each location by itself. */
                byLocation?: boolean;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SkusAvailability"];
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    checkCart: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "lines": [
                 *         {
                 *           "sku": "MUG",
                 *           "quantity": 1
                 *         }
                 *       ]
                 *     }
                 */
                "application/json": components["schemas"]["CartWithTerms"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["CartAvailability"];
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    sell: {
        parameters: {
            query?: never;
            header: {
                /**
                 * @description Makes a retry safe. Required wherever a repeat would act twice.
                 * @example new-at-each-try
                 */
                "Idempotency-Key": string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "location": "main",
                 *       "lines": [
                 *         {
                 *           "sku": "MUG",
                 *           "quantity": 1
                 *         }
                 *       ]
                 *     }
                 */
                "application/json": components["schemas"]["Sale"];
            };
        };
        responses: {
            /** @description Success */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Reservation"];
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getStock: {
        parameters: {
            query?: {
                /** @description List so many of `lots`, and never more than 1000. The totals always cover all. */
                limit?: number;
                /** @description The `nextCursor` of the page before. */
                cursor?: string;
            };
            header?: never;
            path: {
                /** @example MUG */
                sku: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Stock"];
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getLevels: {
        parameters: {
            query: {
                /**
                 * @example [
                 *       "MUG"
                 *     ]
                 */
                sku: string[];
                /**
                 * @example [
                 *       "main"
                 *     ]
                 */
                location: string[];
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Levels"];
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    adjustStock: {
        parameters: {
            query?: {
                /** @description Change nothing, and add a `preview` of the orders that would move or go short. It needs no key. */
                dryRun?: boolean;
            };
            header: {
                /**
                 * @description Makes a retry safe. Required wherever a repeat would act twice.
                 * @example new-at-each-try
                 */
                "Idempotency-Key": string;
                /** @description Needed while the item is leased. */
                "Lease-Token"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "reason": "received",
                 *       "lines": [
                 *         {
                 *           "sku": "MUG",
                 *           "delta": 10
                 *         }
                 *       ]
                 *     }
                 */
                "application/json": components["schemas"]["Adjust"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Adjustment"];
                };
            };
            /** @description Success */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Adjustment"];
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    transferStock: {
        parameters: {
            query?: {
                /** @description Change nothing, and add a `preview` of the orders that would move or go short. It needs no key. */
                dryRun?: boolean;
            };
            header: {
                /**
                 * @description Makes a retry safe. Required wherever a repeat would act twice.
                 * @example new-at-each-try
                 */
                "Idempotency-Key": string;
                /** @description Needed while the item is leased. */
                "Lease-Token"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "from": "main",
                 *       "to": "quarantine",
                 *       "lines": [
                 *         {
                 *           "sku": "MUG",
                 *           "quantity": 1
                 *         }
                 *       ]
                 *     }
                 */
                "application/json": components["schemas"]["TransferRequest"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Transfer"];
                };
            };
            /** @description Success */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Transfer"];
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    listMovements: {
        parameters: {
            query?: {
                /** @description Recorded at or after this. */
                from?: string;
                /** @description Recorded before this. */
                to?: string;
                sku?: string;
                location?: string;
                lot?: string;
                reservationId?: string;
                kind?: "adjusted" | "counted" | "transferred" | "held" | "changed" | "confirmed" | "released" | "expired" | "displaced" | "reallocated" | "fulfilled" | "returned" | "lot_changed" | "merged" | "amended" | "unfulfilled";
                client?: string;
                /** @description An order's, or that of an adjustment, import, parcel or return. */
                reference?: string;
                /** @description The `nextCursor` of the page before. */
                cursor?: string;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        data: components["schemas"]["Movement"][];
                        nextCursor: string | null;
                    };
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    listSummary: {
        parameters: {
            query?: {
                /** @description Recorded at or after this. */
                from?: string;
                /** @description Recorded before this. */
                to?: string;
                sku?: string;
                location?: string;
                /** @description The `nextCursor` of the page before. */
                cursor?: string;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        data: components["schemas"]["Summary"][];
                        nextCursor: string | null;
                    };
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    audit: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Audit"];
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    listLots: {
        parameters: {
            query?: {
                /** @description The `nextCursor` of the page before. */
                cursor?: string;
                limit?: number;
                sku?: string;
                /** @description A lot code, of any item. */
                lot?: string;
                /** @description The serial numbers of this batch. */
                batch?: string;
                status?: "active" | "quarantined" | "recalled";
                /** @description The short-dated report: lots whose date is before this one. */
                expiresBefore?: string;
                /** @description Leave out lots that have nothing on hand. */
                inStock?: boolean;
                /** @description In stock, and within 30 days of being too old to sell by its item's shelf life, or past that. */
                shortDated?: boolean;
                /** @description Part of a lot code, or a whole batch, in any letter case. */
                q?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        data: components["schemas"]["ListedLot"][];
                        nextCursor: string | null;
                    };
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    putLot: {
        parameters: {
            query?: never;
            header?: {
                /**
                 * @description Makes a retry safe. Required wherever a repeat would act twice.
                 * @example new-at-each-try
                 */
                "Idempotency-Key"?: string;
                /** @description Needed while the item is leased. */
                "Lease-Token"?: string;
            };
            path: {
                /** @example MUG */
                sku: string;
                /** @example L1 */
                lot: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "expiresOn": "2099-12-31"
                 *     }
                 */
                "application/json": components["schemas"]["NewLot"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Lot"];
                };
            };
            /** @description Success */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Lot"];
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    editLot: {
        parameters: {
            query?: {
                /** @description Change nothing, and add a `preview` of the orders that would move or go short. It needs no key. */
                dryRun?: boolean;
            };
            header?: {
                /**
                 * @description Makes a retry safe. Required wherever a repeat would act twice.
                 * @example new-at-each-try
                 */
                "Idempotency-Key"?: string;
                /** @description Needed while the item is leased. */
                "Lease-Token"?: string;
            };
            path: {
                /** @example MUG */
                sku: string;
                /** @example L1 */
                lot: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                /**
                 * @example {
                 *       "note": "Checked"
                 *     }
                 */
                "application/json": components["schemas"]["LotEdit"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EditedLot"];
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    renameLot: {
        parameters: {
            query?: {
                /** @description Change nothing, and add a `preview` of the orders that would move or go short. It needs no key. */
                dryRun?: boolean;
            };
            header: {
                /**
                 * @description Makes a retry safe. Required wherever a repeat would act twice.
                 * @example new-at-each-try
                 */
                "Idempotency-Key": string;
                /** @description Needed while the item is leased. */
                "Lease-Token"?: string;
            };
            path: {
                /** @example MUG */
                sku: string;
                /** @example L1 */
                lot: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "to": "L2"
                 *     }
                 */
                "application/json": components["schemas"]["LotRename"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EditedLot"];
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    traceLot: {
        parameters: {
            query?: {
                /** @description The `nextCursor` of the page before. */
                cursor?: string;
                limit?: number;
            };
            header?: never;
            path: {
                /** @example MUG */
                sku: string;
                /** @example L1 */
                lot: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        data: components["schemas"]["Trace"][];
                        nextCursor: string | null;
                    };
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getBatch: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example MUG */
                sku: string;
                /** @example B1 */
                batch: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Batch"];
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    editBatch: {
        parameters: {
            query?: {
                /** @description Change nothing, and add a `preview` of the orders that would move or go short. It needs no key. */
                dryRun?: boolean;
            };
            header?: {
                /**
                 * @description Makes a retry safe. Required wherever a repeat would act twice.
                 * @example new-at-each-try
                 */
                "Idempotency-Key"?: string;
                /** @description Needed while the item is leased. */
                "Lease-Token"?: string;
            };
            path: {
                /** @example MUG */
                sku: string;
                /** @example B1 */
                batch: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "status": "active"
                 *     }
                 */
                "application/json": components["schemas"]["BatchEdit"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Batch"];
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    traceBatch: {
        parameters: {
            query?: {
                /** @description The `nextCursor` of the page before. */
                cursor?: string;
                limit?: number;
            };
            header?: never;
            path: {
                /** @example MUG */
                sku: string;
                /** @example B1 */
                batch: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        data: components["schemas"]["Trace"][];
                        nextCursor: string | null;
                    };
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    listIncoming: {
        parameters: {
            query?: {
                /** @description The `nextCursor` of the page before. */
                cursor?: string;
                limit?: number;
                status?: "open" | "received" | "cancelled";
                sku?: string;
                /** @description At either end. */
                location?: string;
                reference?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        data: components["schemas"]["Incoming"][];
                        nextCursor: string | null;
                    };
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    addIncoming: {
        parameters: {
            query?: never;
            header: {
                /**
                 * @description Makes a retry safe. Required wherever a repeat would act twice.
                 * @example new-at-each-try
                 */
                "Idempotency-Key": string;
                /** @description Needed while the item is leased. */
                "Lease-Token"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "expectedOn": "2099-12-31",
                 *       "lines": [
                 *         {
                 *           "sku": "MUG",
                 *           "quantity": 1
                 *         }
                 *       ]
                 *     }
                 */
                "application/json": components["schemas"]["NewIncoming"];
            };
        };
        responses: {
            /** @description Success */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Incoming"];
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getIncoming: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Incoming"];
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    editIncoming: {
        parameters: {
            query?: {
                /** @description Change nothing, and add a `preview` of the orders that would move or go short. It needs no key. */
                dryRun?: boolean;
            };
            header?: {
                /**
                 * @description Makes a retry safe. Required wherever a repeat would act twice.
                 * @example new-at-each-try
                 */
                "Idempotency-Key"?: string;
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "expectedOn": "2099-12-31"
                 *     }
                 */
                "application/json": components["schemas"]["IncomingEdit"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EditedIncoming"];
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    receiveIncoming: {
        parameters: {
            query?: never;
            header: {
                /**
                 * @description Makes a retry safe. Required wherever a repeat would act twice.
                 * @example new-at-each-try
                 */
                "Idempotency-Key": string;
                /** @description Needed while the item is leased. */
                "Lease-Token"?: string;
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                /** @example {} */
                "application/json": components["schemas"]["Receipt"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Incoming"];
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    cancelIncoming: {
        parameters: {
            query?: {
                /** @description Change nothing, and add a `preview` of the orders that would move or go short. It needs no key. */
                dryRun?: boolean;
            };
            header?: {
                /**
                 * @description Makes a retry safe. Required wherever a repeat would act twice.
                 * @example new-at-each-try
                 */
                "Idempotency-Key"?: string;
                /** @description Needed while the item is leased. */
                "Lease-Token"?: string;
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                /** @example {} */
                "application/json": components["schemas"]["CancelIncoming"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EditedIncoming"];
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    listItems: {
        parameters: {
            query?: {
                /** @description The `nextCursor` of the page before. */
                cursor?: string;
                limit?: number;
                /** @description Words that the SKU, name or GTIN contains, in any letter case. */
                q?: string;
                /** @description Without it or `attention`, retired items are left out. */
                status?: "active" | "paused" | "retired" | "all";
                /** @description Active and running low or sold out, owing units to orders, or with units at the quarantine location. */
                attention?: "low" | "out" | "short" | "quarantine";
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        data: components["schemas"]["ListedItem"][];
                        nextCursor: string | null;
                    };
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    createItem: {
        parameters: {
            query?: never;
            header: {
                /**
                 * @description Makes a retry safe. Required wherever a repeat would act twice.
                 * @example new-at-each-try
                 */
                "Idempotency-Key": string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                /**
                 * @example {
                 *       "name": "Plate"
                 *     }
                 */
                "application/json": components["schemas"]["ItemEdit"];
            };
        };
        responses: {
            /** @description Success */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Item"];
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getItem: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example MUG */
                sku: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Item"];
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    putItem: {
        parameters: {
            query?: never;
            header?: {
                /**
                 * @description Makes a retry safe. Required wherever a repeat would act twice.
                 * @example new-at-each-try
                 */
                "Idempotency-Key"?: string;
                /** @description Needed while the item is leased. */
                "Lease-Token"?: string;
            };
            path: {
                /** @example MUG */
                sku: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                /**
                 * @example {
                 *       "name": "Mug"
                 *     }
                 */
                "application/json": components["schemas"]["ItemEdit"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Item"];
                };
            };
            /** @description Success */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Item"];
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    renameItem: {
        parameters: {
            query?: never;
            header: {
                /**
                 * @description Makes a retry safe. Required wherever a repeat would act twice.
                 * @example new-at-each-try
                 */
                "Idempotency-Key": string;
                /** @description Needed while the item is leased. */
                "Lease-Token"?: string;
            };
            path: {
                /** @example MUG */
                sku: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "to": "MUG-WHITE"
                 *     }
                 */
                "application/json": components["schemas"]["ItemRename"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Item"];
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    takeLease: {
        parameters: {
            query?: never;
            header?: {
                /**
                 * @description Makes a retry safe. Required wherever a repeat would act twice.
                 * @example new-at-each-try
                 */
                "Idempotency-Key"?: string;
                /** @description Needed while the item is leased. */
                "Lease-Token"?: string;
            };
            path: {
                /** @example MUG */
                sku: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                /** @example {} */
                "application/json": components["schemas"]["LeaseRequest"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Lease"];
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    endLease: {
        parameters: {
            query?: {
                /** @description Admin only: end it without its token. */
                force?: boolean;
            };
            header?: {
                /**
                 * @description Makes a retry safe. Required wherever a repeat would act twice.
                 * @example new-at-each-try
                 */
                "Idempotency-Key"?: string;
                /** @description Needed while the item is leased. */
                "Lease-Token"?: string;
            };
            path: {
                /** @example MUG */
                sku: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    listLocations: {
        parameters: {
            query?: {
                /** @description The `nextCursor` of the page before. */
                cursor?: string;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        data: components["schemas"]["Location"][];
                        nextCursor: string | null;
                    };
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    putLocation: {
        parameters: {
            query?: {
                /** @description Change nothing, and add a `preview` of the orders that would move or go short. It needs no key. */
                dryRun?: boolean;
            };
            header?: {
                /**
                 * @description Makes a retry safe. Required wherever a repeat would act twice.
                 * @example new-at-each-try
                 */
                "Idempotency-Key"?: string;
            };
            path: {
                /** @example main */
                code: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                /** @example {} */
                "application/json": components["schemas"]["LocationEdit"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EditedLocation"];
                };
            };
            /** @description Success */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EditedLocation"];
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    listClients: {
        parameters: {
            query?: {
                /** @description The `nextCursor` of the page before. */
                cursor?: string;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        data: components["schemas"]["Client"][];
                        nextCursor: string | null;
                    };
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    putClient: {
        parameters: {
            query?: never;
            header?: {
                /**
                 * @description Makes a retry safe. Required wherever a repeat would act twice.
                 * @example new-at-each-try
                 */
                "Idempotency-Key"?: string;
            };
            path: {
                /** @example web-shop */
                name: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                /** @example {} */
                "application/json": components["schemas"]["ClientEdit"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Client"];
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    expireHolds: {
        parameters: {
            query?: never;
            header?: {
                /**
                 * @description Makes a retry safe. Required wherever a repeat would act twice.
                 * @example new-at-each-try
                 */
                "Idempotency-Key"?: string;
            };
            path: {
                /** @example web-shop */
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ExpiredHolds"];
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    exportStock: {
        parameters: {
            query?: {
                location?: string;
                /** @description The stock as it was recorded before this instant. */
                asOf?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "text/csv": string;
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    exportItems: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "text/csv": string;
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    exportMovements: {
        parameters: {
            query?: {
                /** @description Recorded at or after this. */
                from?: string;
                /** @description Recorded before this. */
                to?: string;
                sku?: string;
                location?: string;
                lot?: string;
                reservationId?: string;
                kind?: "adjusted" | "counted" | "transferred" | "held" | "changed" | "confirmed" | "released" | "expired" | "displaced" | "reallocated" | "fulfilled" | "returned" | "lot_changed" | "merged" | "amended" | "unfulfilled";
                client?: string;
                /** @description An order's, or that of an adjustment, import, parcel or return. */
                reference?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "text/csv": string;
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    exportSummary: {
        parameters: {
            query?: {
                /** @description Recorded at or after this. */
                from?: string;
                /** @description Recorded before this. */
                to?: string;
                sku?: string;
                location?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "text/csv": string;
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    exportTrace: {
        parameters: {
            query: {
                /** @example MUG */
                sku: string;
                /** @example L1 */
                lot?: string;
                /** @description In place of `lot`. */
                batch?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "text/csv": string;
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    listImports: {
        parameters: {
            query?: {
                /** @description The `nextCursor` of the page before. */
                cursor?: string;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        data: components["schemas"]["ImportProgress"][];
                        nextCursor: string | null;
                    };
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    createImport: {
        parameters: {
            query: {
                /**
                 * @description `set`: the figures are counts. `add`: they are deliveries, added to what is there. `items`: the file holds item settings.
                 * @example add
                 */
                mode: "set" | "add" | "items";
                /** @description When the counts were true, or the goods came: an instant, or `now`. `set` needs it for rows with no `as_of`. */
                asOf?: string;
                /** @description Check the file and show what would change. */
                dryRun?: boolean;
                /** @description Make an item of each unknown SKU. Needs an admin key. */
                createItems?: boolean;
                /** @description Apply the good rows of a file that has problems. */
                skipInvalid?: boolean;
                /** @description New lots that the file does not date never expire. */
                undatedLots?: boolean;
                /** @description A blank SKU or location is that of the row above. */
                fillDown?: boolean;
                /** @description Of the delivery or count. The ledger shows it. */
                reference?: string;
                /** @description Shown in the list of imports. */
                fileName?: string;
                /** @description What becomes of deliveries that an earlier import has applied. */
                again?: "skip" | "apply";
                /** @description Whether an unknown SKU that looks like an item's, as `4711` does `004711`, is that item. */
                similarSkus?: "same" | "different";
                /** @description What becomes of date cells whose day and month a spreadsheet may have swapped. */
                dateCells?: "keep" | "swap";
                /** @description What becomes of stock that the file leaves out, at the file's locations. */
                missing?: "keep" | "zero";
                /** @description For rows that name none; otherwise `main`. */
                location?: string;
                /** @description `Heading=field`, `Heading=on_hand@location`, `Heading=available@location` or `Heading=ignore`. */
                column?: string[];
                /** @description `Name in the file=location code`. */
                locationMap?: string[];
                /** @description `Word in the file=active`, `=quarantined`, `=recalled` or `=unavailable`; for items, `=paused` or `=retired`. */
                statusMap?: string[];
                /** @description The order in dates such as 03/04/2031: `dmy`, `mdy` or `ymd`. */
                dateFormat?: string;
                /** @description The decimal mark, which settles `1.200`. */
                decimal?: "point" | "comma";
                /** @description Of a text file, such as `windows-1252`; otherwise UTF-8. */
                encoding?: string;
                /** @description The sheet to read, where several hold stock. */
                sheet?: string;
            };
            header?: {
                /**
                 * @description Makes a retry safe. Required wherever a repeat would act twice.
                 * @example new-at-each-try
                 */
                "Idempotency-Key"?: string;
                /** @description Needed while the item is leased. */
                "Lease-Token"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/octet-stream": string;
                /**
                 * @example sku,quantity
                 *     MUG,5
                 */
                "text/csv": string;
                "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet": string;
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Import"];
                };
            };
            /** @description Success */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Import"];
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getImport: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Import"];
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    listImportRemarks: {
        parameters: {
            query: {
                /** @description The `nextCursor` of the page before. */
                cursor?: string;
                limit?: number;
                /** @example notes */
                kind: "notes" | "problems";
            };
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        data: components["schemas"]["ImportRowRemark"][];
                        nextCursor: string | null;
                    };
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    exportRejectedRows: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "text/csv": string;
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    listWebhooks: {
        parameters: {
            query?: {
                /** @description The `nextCursor` of the page before. */
                cursor?: string;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        data: components["schemas"]["Webhook"][];
                        nextCursor: string | null;
                    };
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    createWebhook: {
        parameters: {
            query?: never;
            header?: {
                /**
                 * @description Makes a retry safe. Required wherever a repeat would act twice.
                 * @example new-at-each-try
                 */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "url": "https://example.com/stockhold",
                 *       "enabled": false
                 *     }
                 */
                "application/json": components["schemas"]["NewWebhook"];
            };
        };
        responses: {
            /** @description Success */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["WebhookWithSecret"];
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getWebhook: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Webhook"];
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    deleteWebhook: {
        parameters: {
            query?: never;
            header?: {
                /**
                 * @description Makes a retry safe. Required wherever a repeat would act twice.
                 * @example new-at-each-try
                 */
                "Idempotency-Key"?: string;
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    updateWebhook: {
        parameters: {
            query?: never;
            header?: {
                /**
                 * @description Makes a retry safe. Required wherever a repeat would act twice.
                 * @example new-at-each-try
                 */
                "Idempotency-Key"?: string;
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                /** @example {} */
                "application/json": components["schemas"]["WebhookChanges"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Webhook"];
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    rotateWebhookSecret: {
        parameters: {
            query?: never;
            header?: {
                /**
                 * @description Makes a retry safe. Required wherever a repeat would act twice.
                 * @example new-at-each-try
                 */
                "Idempotency-Key"?: string;
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                /** @example {} */
                "application/json": components["schemas"]["SecretRotation"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["WebhookWithSecret"];
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    listDeliveries: {
        parameters: {
            query?: {
                /** @description The `nextCursor` of the page before. */
                cursor?: string;
                limit?: number;
                status?: "pending" | "delivered" | "dead" | "discarded";
            };
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        data: components["schemas"]["Delivery"][];
                        nextCursor: string | null;
                    };
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    retryDelivery: {
        parameters: {
            query?: never;
            header?: {
                /**
                 * @description Makes a retry safe. Required wherever a repeat would act twice.
                 * @example new-at-each-try
                 */
                "Idempotency-Key"?: string;
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Delivery"];
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    retryDeadDeliveries: {
        parameters: {
            query?: never;
            header?: {
                /**
                 * @description Makes a retry safe. Required wherever a repeat would act twice.
                 * @example new-at-each-try
                 */
                "Idempotency-Key"?: string;
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["DeliveryCount"];
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    discardDeadDeliveries: {
        parameters: {
            query?: never;
            header?: {
                /**
                 * @description Makes a retry safe. Required wherever a repeat would act twice.
                 * @example new-at-each-try
                 */
                "Idempotency-Key"?: string;
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["DeliveryCount"];
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    listEvents: {
        parameters: {
            query?: {
                /** @description The last `nextCursor`, or `now` to skip the past. Without it, the oldest event kept comes first. */
                cursor?: string;
                limit?: number;
                /** @description Only these types. Repeat the parameter for each. */
                types?: ("reservation.held" | "reservation.changed" | "reservation.extended" | "reservation.confirmed" | "reservation.released" | "reservation.expired" | "reservation.fulfilled" | "reservation.returned" | "reservation.amended" | "reservation.unfulfilled" | "reservation.reallocated" | "reservation.short" | "reservation.covered" | "stock.adjusted" | "stock.low" | "stock.out" | "stock.back" | "lot.expiring" | "lot.expired" | "lot.quarantined" | "lot.recalled" | "lot.changed" | "lot.sold_unsellable" | "batch.quarantined" | "batch.recalled" | "batch.changed" | "incoming.created" | "incoming.changed" | "incoming.received" | "incoming.cancelled" | "item.changed" | "location.changed" | "client.changed" | "reservation.*" | "stock.*" | "lot.*" | "batch.*" | "incoming.*" | "item.*" | "location.*" | "client.*")[];
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EventPage"];
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    listAvailabilityChanges: {
        parameters: {
            query?: {
                /** @description The last `nextCursor`, or `now` to skip the past. Without it, every item and kit comes first. */
                cursor?: string;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ChangesPage"];
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    listKeys: {
        parameters: {
            query?: {
                /** @description The `nextCursor` of the page before. */
                cursor?: string;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        data: components["schemas"]["Key"][];
                        nextCursor: string | null;
                    };
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    createKey: {
        parameters: {
            query?: never;
            header?: {
                /**
                 * @description Makes a retry safe. Required wherever a repeat would act twice.
                 * @example new-at-each-try
                 */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "client": "web-shop",
                 *       "scope": "read"
                 *     }
                 */
                "application/json": components["schemas"]["NewKey"];
            };
        };
        responses: {
            /** @description Success */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["CreatedKey"];
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    revokeKey: {
        parameters: {
            query?: never;
            header?: {
                /**
                 * @description Makes a retry safe. Required wherever a repeat would act twice.
                 * @example new-at-each-try
                 */
                "Idempotency-Key"?: string;
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getSession: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Session"];
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    signIn: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Session"];
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    signOut: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getOverview: {
        parameters: {
            query?: {
                period?: "hour" | "day" | "week";
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Overview"];
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    scan: {
        parameters: {
            query: {
                /**
                 * @description A SKU, a GTIN, a GS1 string or a GS1 Digital Link.
                 * @example MUG
                 */
                code: string;
                /** @description Whose day judges expiry; `main` unless given. */
                location?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Scan"];
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    nameItems: {
        parameters: {
            query: {
                /**
                 * @example [
                 *       "MUG"
                 *     ]
                 */
                sku: string[];
                /** @description As for a cart that names these locations. */
                location?: string[];
                /** @description Also give the figure of each location by itself. */
                byLocation?: boolean;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ItemNames"];
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getMetrics: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "text/plain": string;
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    checkHealth: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Health"];
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    checkReady: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Health"];
                };
            };
            /** @description A problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
}

export interface Methods {
    /** Hold stock for a cart: all lines or none. Scopes: checkout, shop, admin. */
    reserve: (body: components['schemas']['Reserve'], options?: CallOptions) => Promise<Result<components['schemas']['Reservation']>>;
    /** List reservations, newest first unless asked otherwise. Scopes: read, checkout, shop, warehouse, admin. */
    listReservations: (query?: operations['listReservations']['parameters']['query'], options?: CallOptions) => Listing<operations['listReservations']['responses'][200]['content']['application/json']>;
    /** Read a reservation. Scopes: read, checkout, shop, warehouse, admin. */
    getReservation: (id: string, options?: CallOptions) => Promise<Result<components['schemas']['Reservation']>>;
    /** Replace a hold's cart. Scopes: checkout, shop, admin. */
    changeLines: (id: string, body: components['schemas']['Cart'], options?: CallOptions) => Promise<Result<components['schemas']['Reservation']>>;
    /** Move a hold's deadline. Scopes: checkout, shop, admin. */
    extend: (id: string, body: components['schemas']['Extend'], options?: CallOptions) => Promise<Result<components['schemas']['Reservation']>>;
    /** Record payment, even a late one. Scopes: checkout, shop, admin. */
    confirm: (id: string, body?: components['schemas']['Confirm'], options?: CallOptions) => Promise<Result<components['schemas']['Reservation']>>;
    /** Change a paid order: all of the change or none. Scopes: checkout, shop, admin. */
    amend: (id: string, body?: components['schemas']['Amend'], options?: CallOptions) => Promise<Result<components['schemas']['Reservation']>>;
    /** Free units that have not shipped. Scopes: checkout, shop, warehouse, admin. */
    release: (id: string, body?: components['schemas']['Release'], options?: CallOptions) => Promise<Result<components['schemas']['Reservation']>>;
    /** Record a shipment. Scopes: shop, warehouse, admin. */
    fulfill: (id: string, body?: components['schemas']['Fulfill'], options?: CallOptions) => Promise<Result<components['schemas']['Reservation']>>;
    /** Undo a shipment that was recorded by mistake. Scopes: shop, warehouse, admin. */
    unfulfill: (id: string, body?: components['schemas']['Unfulfill'], options?: CallOptions) => Promise<Result<components['schemas']['Reservation']>>;
    /** Take back shipped units. Scopes: till, shop, warehouse, admin. */
    returnGoods: (id: string, body: components['schemas']['Return'], options?: CallOptions) => Promise<Result<components['schemas']['Reservation']>>;
    /** What reserve would say; holds nothing. Scopes: read, checkout, till, shop, warehouse, admin. */
    checkCart: (body: components['schemas']['CartWithTerms'], options?: CallOptions) => Promise<Result<components['schemas']['CartAvailability']>>;
    /** What is available of each SKU by itself. Scopes: read, checkout, till, shop, warehouse, admin. */
    checkSkus: (query: operations['checkSkus']['parameters']['query'], options?: CallOptions) => Promise<Result<components['schemas']['SkusAvailability']>>;
    /** Record goods that were sold at a till, whatever the books say. Scopes: till, admin. */
    sell: (body: components['schemas']['Sale'], options?: CallOptions) => Promise<Result<components['schemas']['Reservation']>>;
    /** An item's stock by location and lot. Scopes: read, shop, warehouse, admin. */
    getStock: (sku: string, query?: operations['getStock']['parameters']['query'], options?: CallOptions) => Promise<Result<components['schemas']['Stock']>>;
    /** On hand, allocated and available, for many items at the locations named. Scopes: read, shop, warehouse, admin. */
    getLevels: (query: operations['getLevels']['parameters']['query'], options?: CallOptions) => Promise<Result<components['schemas']['Levels']>>;
    /** Receive, count or write off: all lines or none. Scopes: shop, warehouse, admin. */
    adjustStock: (body: components['schemas']['Adjust'], options?: CallOptions) => Promise<Result<components['schemas']['Adjustment']>>;
    /** Move unallocated units to another location. Scopes: shop, warehouse, admin. */
    transferStock: (body: components['schemas']['TransferRequest'], options?: CallOptions) => Promise<Result<components['schemas']['Transfer']>>;
    /** The ledger, newest first. Scopes: read, warehouse, admin. */
    listMovements: (query?: operations['listMovements']['parameters']['query'], options?: CallOptions) => Listing<operations['listMovements']['responses'][200]['content']['application/json']>;
    /** Each item's opening stock, changes and closing stock in a period. Scopes: read, warehouse, admin. */
    listSummary: (query?: operations['listSummary']['parameters']['query'], options?: CallOptions) => Listing<operations['listSummary']['responses'][200]['content']['application/json']>;
    /** Check every counter against the ledger and open allocations. Scopes: read, warehouse, admin. */
    audit: (options?: CallOptions) => Promise<Result<components['schemas']['Audit']>>;
    /** List lots, earliest expiry first. Scopes: read, warehouse, admin. */
    listLots: (query?: operations['listLots']['parameters']['query'], options?: CallOptions) => Listing<operations['listLots']['responses'][200]['content']['application/json']>;
    /** Make a lot before any of it arrives. Scopes: warehouse, admin. */
    putLot: (sku: string, lot: string, body: components['schemas']['NewLot'], options?: CallOptions) => Promise<Result<components['schemas']['Lot']>>;
    /** Quarantine, recall, reinstate or redate a lot. Scopes: warehouse, admin. */
    editLot: (sku: string, lot: string, body?: components['schemas']['LotEdit'], options?: CallOptions) => Promise<Result<components['schemas']['EditedLot']>>;
    /** Mend a lot's code, or merge it into another lot. Scopes: warehouse, admin. */
    renameLot: (sku: string, lot: string, body: components['schemas']['LotRename'], options?: CallOptions) => Promise<Result<components['schemas']['EditedLot']>>;
    /** Every order that holds or has received the lot. Scopes: read, warehouse, admin. */
    traceLot: (sku: string, lot: string, query?: operations['traceLot']['parameters']['query'], options?: CallOptions) => Listing<operations['traceLot']['responses'][200]['content']['application/json']>;
    /** Read a batch of serial numbers. Scopes: read, warehouse, admin. */
    getBatch: (sku: string, batch: string, options?: CallOptions) => Promise<Result<components['schemas']['Batch']>>;
    /** Quarantine, recall or reinstate a batch of serial numbers. Scopes: warehouse, admin. */
    editBatch: (sku: string, batch: string, body: components['schemas']['BatchEdit'], options?: CallOptions) => Promise<Result<components['schemas']['Batch']>>;
    /** Every order that holds or has received a serial number of the batch. Scopes: read, warehouse, admin. */
    traceBatch: (sku: string, batch: string, query?: operations['traceBatch']['parameters']['query'], options?: CallOptions) => Listing<operations['traceBatch']['responses'][200]['content']['application/json']>;
    /** Expect a supplier's delivery, or send a transfer on its way. Scopes: warehouse, admin. */
    addIncoming: (body: components['schemas']['NewIncoming'], options?: CallOptions) => Promise<Result<components['schemas']['Incoming']>>;
    /** Deliveries and transfers, newest first. Scopes: read, shop, warehouse, admin. */
    listIncoming: (query?: operations['listIncoming']['parameters']['query'], options?: CallOptions) => Listing<operations['listIncoming']['responses'][200]['content']['application/json']>;
    /** A delivery or transfer. Scopes: read, shop, warehouse, admin. */
    getIncoming: (id: string, options?: CallOptions) => Promise<Result<components['schemas']['Incoming']>>;
    /** Move the day on which it is expected. Scopes: warehouse, admin. */
    editIncoming: (id: string, body: components['schemas']['IncomingEdit'], options?: CallOptions) => Promise<Result<components['schemas']['EditedIncoming']>>;
    /** Book in what has come, or all that is due. Scopes: warehouse, admin. */
    receiveIncoming: (id: string, body?: components['schemas']['Receipt'], options?: CallOptions) => Promise<Result<components['schemas']['Incoming']>>;
    /** Stop waiting for the rest; units in transit go back or are written off. Scopes: warehouse, admin. */
    cancelIncoming: (id: string, body?: components['schemas']['CancelIncoming'], options?: CallOptions) => Promise<Result<components['schemas']['EditedIncoming']>>;
    /** Search items, with their stock. Scopes: read, shop, warehouse, admin. */
    listItems: (query?: operations['listItems']['parameters']['query'], options?: CallOptions) => Listing<operations['listItems']['responses'][200]['content']['application/json']>;
    /** Create an item with the next free code. Scopes: shop, admin. */
    createItem: (body?: components['schemas']['ItemEdit'], options?: CallOptions) => Promise<Result<components['schemas']['Item']>>;
    /** Read an item. Scopes: read, shop, warehouse, admin. */
    getItem: (sku: string, options?: CallOptions) => Promise<Result<components['schemas']['Item']>>;
    /** Create an item, or change the fields given. Scopes: shop, admin. */
    putItem: (sku: string, body?: components['schemas']['ItemEdit'], options?: CallOptions) => Promise<Result<components['schemas']['Item']>>;
    /** Give an item another SKU; its stock, orders and history follow. Scopes: shop, admin. */
    renameItem: (sku: string, body: components['schemas']['ItemRename'], options?: CallOptions) => Promise<Result<components['schemas']['Item']>>;
    /** Take or renew the sole right to count or edit an item. Scopes: warehouse, admin. */
    takeLease: (sku: string, body?: components['schemas']['LeaseRequest'], options?: CallOptions) => Promise<Result<components['schemas']['Lease']>>;
    /** End a lease. Scopes: warehouse, admin. */
    endLease: (sku: string, query?: operations['endLease']['parameters']['query'], options?: CallOptions) => Promise<Result<undefined>>;
    /** List locations. Scopes: read, shop, warehouse, admin. */
    listLocations: (query?: operations['listLocations']['parameters']['query'], options?: CallOptions) => Listing<operations['listLocations']['responses'][200]['content']['application/json']>;
    /** Create a location, or change the fields given. Scopes: shop, admin. */
    putLocation: (code: string, body?: components['schemas']['LocationEdit'], options?: CallOptions) => Promise<Result<components['schemas']['EditedLocation']>>;
    /** List clients with their settings. Scopes: admin. */
    listClients: (query?: operations['listClients']['parameters']['query'], options?: CallOptions) => Listing<operations['listClients']['responses'][200]['content']['application/json']>;
    /** Change the settings given, for all of a client's keys. Scopes: admin. */
    putClient: (name: string, body?: components['schemas']['ClientEdit'], options?: CallOptions) => Promise<Result<components['schemas']['Client']>>;
    /** End all of a client's unpaid holds. Scopes: admin. */
    expireHolds: (name: string, options?: CallOptions) => Promise<Result<components['schemas']['ExpiredHolds']>>;
    /** On hand by location and lot, in a file that can be imported. Scopes: read, warehouse, admin. */
    exportStock: (query?: operations['exportStock']['parameters']['query'], options?: CallOptions) => Promise<Result<Response>>;
    /** Every item's settings, in a file that can be imported. Scopes: read, warehouse, admin. */
    exportItems: (options?: CallOptions) => Promise<Result<Response>>;
    /** The ledger, newest first. Scopes: read, warehouse, admin. */
    exportMovements: (query?: operations['exportMovements']['parameters']['query'], options?: CallOptions) => Promise<Result<Response>>;
    /** Each item's opening stock, changes and closing stock in a period. Scopes: read, warehouse, admin. */
    exportSummary: (query?: operations['exportSummary']['parameters']['query'], options?: CallOptions) => Promise<Result<Response>>;
    /** Every order that holds or has received a lot, or a batch of serial numbers. Scopes: read, warehouse, admin. */
    exportTrace: (query: operations['exportTrace']['parameters']['query'], options?: CallOptions) => Promise<Result<Response>>;
    /** Import a CSV, TSV or XLSX file of stock or items, or check one with a dry run. Scopes: warehouse, admin. */
    createImport: (file: Upload, query: operations['createImport']['parameters']['query'], options?: CallOptions) => Promise<Result<components['schemas']['Import']>>;
    /** List imports, newest first. Scopes: read, warehouse, admin. */
    listImports: (query?: operations['listImports']['parameters']['query'], options?: CallOptions) => Listing<operations['listImports']['responses'][200]['content']['application/json']>;
    /** An import's progress. Scopes: read, warehouse, admin. */
    getImport: (id: string, options?: CallOptions) => Promise<Result<components['schemas']['Import']>>;
    /** An import's notes or problems, row by row. Scopes: read, warehouse, admin. */
    listImportRemarks: (id: string, query: operations['listImportRemarks']['parameters']['query'], options?: CallOptions) => Listing<operations['listImportRemarks']['responses'][200]['content']['application/json']>;
    /** The rows that an import did not apply, ready to mend and send. Scopes: read, warehouse, admin. */
    exportRejectedRows: (id: string, options?: CallOptions) => Promise<Result<Response>>;
    /** Send events to a URL from now on. Scopes: admin. */
    createWebhook: (body: components['schemas']['NewWebhook'], options?: CallOptions) => Promise<Result<components['schemas']['WebhookWithSecret']>>;
    /** List webhooks, with their backlogs. Scopes: admin. */
    listWebhooks: (query?: operations['listWebhooks']['parameters']['query'], options?: CallOptions) => Listing<operations['listWebhooks']['responses'][200]['content']['application/json']>;
    /** Read a webhook. Scopes: admin. */
    getWebhook: (id: string, options?: CallOptions) => Promise<Result<components['schemas']['Webhook']>>;
    /** Edit, pause or resume a webhook. Scopes: admin. */
    updateWebhook: (id: string, body?: components['schemas']['WebhookChanges'], options?: CallOptions) => Promise<Result<components['schemas']['Webhook']>>;
    /** Delete a webhook and its deliveries. Scopes: admin. */
    deleteWebhook: (id: string, options?: CallOptions) => Promise<Result<undefined>>;
    /** Make a new signing secret. Scopes: admin. */
    rotateWebhookSecret: (id: string, body?: components['schemas']['SecretRotation'], options?: CallOptions) => Promise<Result<components['schemas']['WebhookWithSecret']>>;
    /** List a webhook's deliveries, newest first. Scopes: admin. */
    listDeliveries: (id: string, query?: operations['listDeliveries']['parameters']['query'], options?: CallOptions) => Listing<operations['listDeliveries']['responses'][200]['content']['application/json']>;
    /** Send a delivery again now. Scopes: admin. */
    retryDelivery: (id: string, options?: CallOptions) => Promise<Result<components['schemas']['Delivery']>>;
    /** Send all of a webhook's dead deliveries again. Scopes: admin. */
    retryDeadDeliveries: (id: string, options?: CallOptions) => Promise<Result<components['schemas']['DeliveryCount']>>;
    /** Give up on a webhook's dead deliveries, so that they can be pruned. Scopes: admin. */
    discardDeadDeliveries: (id: string, options?: CallOptions) => Promise<Result<components['schemas']['DeliveryCount']>>;
    /** Follow every change, oldest first. Scopes: read, shop, warehouse, admin. */
    listEvents: (query?: operations['listEvents']['parameters']['query'], options?: CallOptions) => Listing<components['schemas']['EventPage']>;
    /** Follow what is available: each SKU whose figure may have changed. Scopes: read, checkout, till, shop, warehouse, admin. */
    listAvailabilityChanges: (query?: operations['listAvailabilityChanges']['parameters']['query'], options?: CallOptions) => Listing<components['schemas']['ChangesPage']>;
    /** Make an API key. Scopes: admin. */
    createKey: (body: components['schemas']['NewKey'], options?: CallOptions) => Promise<Result<components['schemas']['CreatedKey']>>;
    /** List the keys that work. Scopes: admin. */
    listKeys: (query?: operations['listKeys']['parameters']['query'], options?: CallOptions) => Listing<operations['listKeys']['responses'][200]['content']['application/json']>;
    /** Revoke a key, in every process within 5 s. Scopes: admin. */
    revokeKey: (id: string, options?: CallOptions) => Promise<Result<undefined>>;
    /** Exchange the request's key for the console's cookie, which lasts 12 hours. Scopes: read, warehouse, admin. */
    signIn: (options?: CallOptions) => Promise<Result<components['schemas']['Session']>>;
    /** Who is calling. Scopes: read, shop, warehouse, admin. */
    getSession: (options?: CallOptions) => Promise<Result<components['schemas']['Session']>>;
    /** End the cookie's session. Scopes: read, warehouse, admin. */
    signOut: (options?: CallOptions) => Promise<Result<undefined>>;
    /** Holds, payments and expiries over time, and what needs attention. Scopes: read, warehouse, admin. */
    getOverview: (query?: operations['getOverview']['parameters']['query'], options?: CallOptions) => Promise<Result<components['schemas']['Overview']>>;
    /** The item, lot and expiry date that a barcode stands for, and whether it may be sold. Scopes: read, till, shop, warehouse, admin. */
    scan: (query: operations['scan']['parameters']['query'], options?: CallOptions) => Promise<Result<components['schemas']['Scan']>>;
    /** The names of up to 500 items. Scopes: read, warehouse, admin. */
    nameItems: (query: operations['nameItems']['parameters']['query'], options?: CallOptions) => Promise<Result<components['schemas']['ItemNames']>>;
    /** Metrics for Prometheus. Scopes: read, warehouse, admin. */
    getMetrics: (options?: CallOptions) => Promise<Result<Response>>;
    /** Whether the process is running. */
    checkHealth: (options?: CallOptions) => Promise<Result<components['schemas']['Health']>>;
    /** Whether PostgreSQL can be written to. */
    checkReady: (options?: CallOptions) => Promise<Result<components['schemas']['Health']>>;
}

export const ROUTES: Record<keyof Methods, Route> = {
    reserve: {"method":"post","path":"/v1/reservations","takes":["body"]},
    listReservations: {"method":"get","path":"/v1/reservations","takes":["query"],"gives":"page"},
    getReservation: {"method":"get","path":"/v1/reservations/{id}","takes":["id"]},
    changeLines: {"method":"put","path":"/v1/reservations/{id}/lines","takes":["id","body"]},
    extend: {"method":"post","path":"/v1/reservations/{id}/extend","takes":["id","body"]},
    confirm: {"method":"post","path":"/v1/reservations/{id}/confirm","takes":["id","body"]},
    amend: {"method":"post","path":"/v1/reservations/{id}/amend","takes":["id","body"]},
    release: {"method":"post","path":"/v1/reservations/{id}/release","takes":["id","body"]},
    fulfill: {"method":"post","path":"/v1/reservations/{id}/fulfill","takes":["id","body"]},
    unfulfill: {"method":"post","path":"/v1/reservations/{id}/unfulfill","takes":["id","body"]},
    returnGoods: {"method":"post","path":"/v1/reservations/{id}/returns","takes":["id","body"]},
    checkCart: {"method":"post","path":"/v1/availability","takes":["body"]},
    checkSkus: {"method":"get","path":"/v1/availability","takes":["query"]},
    sell: {"method":"post","path":"/v1/sales","takes":["body"]},
    getStock: {"method":"get","path":"/v1/items/{sku}/stock","takes":["sku","query"]},
    getLevels: {"method":"get","path":"/v1/stock","takes":["query"]},
    adjustStock: {"method":"post","path":"/v1/stock/adjustments","takes":["body"]},
    transferStock: {"method":"post","path":"/v1/stock/transfers","takes":["body"]},
    listMovements: {"method":"get","path":"/v1/movements","takes":["query"],"gives":"page"},
    listSummary: {"method":"get","path":"/v1/movements/summary","takes":["query"],"gives":"page"},
    audit: {"method":"get","path":"/v1/audit","takes":[]},
    listLots: {"method":"get","path":"/v1/lots","takes":["query"],"gives":"page"},
    putLot: {"method":"put","path":"/v1/items/{sku}/lots/{lot}","takes":["sku","lot","body"]},
    editLot: {"method":"patch","path":"/v1/items/{sku}/lots/{lot}","takes":["sku","lot","body"]},
    renameLot: {"method":"post","path":"/v1/items/{sku}/lots/{lot}/rename","takes":["sku","lot","body"]},
    traceLot: {"method":"get","path":"/v1/items/{sku}/lots/{lot}/trace","takes":["sku","lot","query"],"gives":"page"},
    getBatch: {"method":"get","path":"/v1/items/{sku}/batches/{batch}","takes":["sku","batch"]},
    editBatch: {"method":"patch","path":"/v1/items/{sku}/batches/{batch}","takes":["sku","batch","body"]},
    traceBatch: {"method":"get","path":"/v1/items/{sku}/batches/{batch}/trace","takes":["sku","batch","query"],"gives":"page"},
    addIncoming: {"method":"post","path":"/v1/incoming","takes":["body"]},
    listIncoming: {"method":"get","path":"/v1/incoming","takes":["query"],"gives":"page"},
    getIncoming: {"method":"get","path":"/v1/incoming/{id}","takes":["id"]},
    editIncoming: {"method":"patch","path":"/v1/incoming/{id}","takes":["id","body"]},
    receiveIncoming: {"method":"post","path":"/v1/incoming/{id}/receive","takes":["id","body"]},
    cancelIncoming: {"method":"post","path":"/v1/incoming/{id}/cancel","takes":["id","body"]},
    listItems: {"method":"get","path":"/v1/items","takes":["query"],"gives":"page"},
    createItem: {"method":"post","path":"/v1/items","takes":["body"]},
    getItem: {"method":"get","path":"/v1/items/{sku}","takes":["sku"]},
    putItem: {"method":"put","path":"/v1/items/{sku}","takes":["sku","body"]},
    renameItem: {"method":"post","path":"/v1/items/{sku}/rename","takes":["sku","body"]},
    takeLease: {"method":"put","path":"/v1/items/{sku}/lease","takes":["sku","body"]},
    endLease: {"method":"delete","path":"/v1/items/{sku}/lease","takes":["sku","query"]},
    listLocations: {"method":"get","path":"/v1/locations","takes":["query"],"gives":"page"},
    putLocation: {"method":"put","path":"/v1/locations/{code}","takes":["code","body"]},
    listClients: {"method":"get","path":"/v1/clients","takes":["query"],"gives":"page"},
    putClient: {"method":"put","path":"/v1/clients/{name}","takes":["name","body"]},
    expireHolds: {"method":"post","path":"/v1/clients/{name}/expire-holds","takes":["name"]},
    exportStock: {"method":"get","path":"/v1/exports/stock.csv","takes":["query"],"gives":"file"},
    exportItems: {"method":"get","path":"/v1/exports/items.csv","takes":[],"gives":"file"},
    exportMovements: {"method":"get","path":"/v1/exports/movements.csv","takes":["query"],"gives":"file"},
    exportSummary: {"method":"get","path":"/v1/exports/summary.csv","takes":["query"],"gives":"file"},
    exportTrace: {"method":"get","path":"/v1/exports/trace.csv","takes":["query"],"gives":"file"},
    createImport: {"method":"post","path":"/v1/imports","takes":["file","query"]},
    listImports: {"method":"get","path":"/v1/imports","takes":["query"],"gives":"page"},
    getImport: {"method":"get","path":"/v1/imports/{id}","takes":["id"]},
    listImportRemarks: {"method":"get","path":"/v1/imports/{id}/remarks","takes":["id","query"],"gives":"page"},
    exportRejectedRows: {"method":"get","path":"/v1/imports/{id}/rejected.csv","takes":["id"],"gives":"file"},
    createWebhook: {"method":"post","path":"/v1/webhooks","takes":["body"]},
    listWebhooks: {"method":"get","path":"/v1/webhooks","takes":["query"],"gives":"page"},
    getWebhook: {"method":"get","path":"/v1/webhooks/{id}","takes":["id"]},
    updateWebhook: {"method":"patch","path":"/v1/webhooks/{id}","takes":["id","body"]},
    deleteWebhook: {"method":"delete","path":"/v1/webhooks/{id}","takes":["id"]},
    rotateWebhookSecret: {"method":"post","path":"/v1/webhooks/{id}/rotate-secret","takes":["id","body"]},
    listDeliveries: {"method":"get","path":"/v1/webhooks/{id}/deliveries","takes":["id","query"],"gives":"page"},
    retryDelivery: {"method":"post","path":"/v1/deliveries/{id}/retry","takes":["id"]},
    retryDeadDeliveries: {"method":"post","path":"/v1/webhooks/{id}/deliveries/retry","takes":["id"]},
    discardDeadDeliveries: {"method":"post","path":"/v1/webhooks/{id}/deliveries/discard","takes":["id"]},
    listEvents: {"method":"get","path":"/v1/events","takes":["query"],"gives":"page"},
    listAvailabilityChanges: {"method":"get","path":"/v1/availability/changes","takes":["query"],"gives":"page"},
    createKey: {"method":"post","path":"/v1/keys","takes":["body"]},
    listKeys: {"method":"get","path":"/v1/keys","takes":["query"],"gives":"page"},
    revokeKey: {"method":"delete","path":"/v1/keys/{id}","takes":["id"]},
    signIn: {"method":"post","path":"/v1/session","takes":[]},
    getSession: {"method":"get","path":"/v1/session","takes":[]},
    signOut: {"method":"delete","path":"/v1/session","takes":[]},
    getOverview: {"method":"get","path":"/v1/overview","takes":["query"]},
    scan: {"method":"get","path":"/v1/scan","takes":["query"]},
    nameItems: {"method":"get","path":"/v1/item-names","takes":["query"]},
    getMetrics: {"method":"get","path":"/metrics","takes":[],"gives":"file"},
    checkHealth: {"method":"get","path":"/healthz","takes":[]},
    checkReady: {"method":"get","path":"/readyz","takes":[]},
};
